"""Figures as plain data, one file a subject."""
