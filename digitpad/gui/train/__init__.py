"""The Train page: set up a run, watch it, and keep its model."""
