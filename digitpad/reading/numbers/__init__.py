"""Whole numbers: a finder locates the characters, and a reader reads each line of them."""
