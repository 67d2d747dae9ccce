"""Rebuilds models/digits.npz: run `python -m models.digits_recipe` in a checkout."""
