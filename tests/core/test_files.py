import csv
import errno
import io

import pytest

from digitpad.core.errors import BadFile
from digitpad.core.files import replacing
from digitpad.core.spreadsheet import csv_text


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    target = tmp_path / "kept"
    target.write_text("before")
    with pytest.raises(BadFile, match="No space left"), replacing(target) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert target.read_text() == "before" and list(tmp_path.iterdir()) == [target]


def test_text_never_becomes_a_formula():
    rows = csv.reader(io.StringIO(csv_text([["=1+1", " @a", "a,b", -1.5]])))
    assert list(rows) == [["'=1+1", "' @a", "a,b", "-1.5"]]
