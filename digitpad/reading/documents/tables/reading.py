"""Moved to table_reader."""

from digitpad.reading.documents.tables.table_reader import read_table, read_tables

__all__ = ["read_table", "read_tables"]
