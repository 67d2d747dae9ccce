from digitpad.reading.documents.batch import read_pages  # noqa: F401
