"""What the clusterers that keep a centre for each cluster have in common."""
