"""The parts of a neural network: layers, optimisers and augmentation."""
