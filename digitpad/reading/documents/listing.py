from digitpad.reading.documents.file_list import list_files, pages_in  # noqa: F401
