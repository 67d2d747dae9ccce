"""From ink to a digit or a whole number, with a verdict on how sure it is."""
