"""One file for each algorithm, and the contract that they share."""
