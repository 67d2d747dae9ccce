"""Training, scoring, comparing and storing models."""
