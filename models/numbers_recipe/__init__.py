"""Rebuilds models/numbers.npz: see models/numbers.md."""
