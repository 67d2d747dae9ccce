"""Forms: fields drawn once on one sheet, and read on every other."""
