"""The Compare page: algorithms side by side, and the studies."""
