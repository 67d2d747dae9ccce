"""Preparation steps that turn images into the features an algorithm sees."""
