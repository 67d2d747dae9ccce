"""Tables: from a page to a grid, and from a grid to checked numbers."""
