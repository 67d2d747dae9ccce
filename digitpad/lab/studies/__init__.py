"""Named experiments that reproduce the papers, and the reports that they write."""
