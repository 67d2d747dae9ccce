"""The list of readings with its corrections, and exports."""
