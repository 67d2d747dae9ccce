"""The parts of the kernel support vector machine."""
