"""The Data page: browse a dataset, see what preparation does to it, import and export."""
