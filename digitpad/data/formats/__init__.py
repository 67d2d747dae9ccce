"""One reader for each file format. A reader finds pixels and labels, and changes neither."""
