"""Strokes and pictures, and how they are redrawn to look like a dataset."""
