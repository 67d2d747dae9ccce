"""Files and their pages: batches, tables and forms."""
