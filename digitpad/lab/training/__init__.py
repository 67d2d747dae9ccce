"""Fitting a model: runs, held-out parts, recording and memory."""
