"""One drawn digit: the recogniser and its lessons."""
