"""The parts of spectral clustering: neighbours and cuts."""
