"""The Draw page: a canvas, what becomes of the ink, and what each model says."""
