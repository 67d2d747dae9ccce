"""The parts of spectral clustering: neighbours, eigenvectors and cuts."""
