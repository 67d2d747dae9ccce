import sqlite3
from contextlib import closing
from pathlib import Path

from digitpad.reading.review.ledger import load_entries

FIXTURE = Path(__file__).parents[1] / "fixtures" / "readings-format-1.sql"


def test_the_first_format_of_the_readings_opens(home):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "readings.sqlite")) as database:
        database.executescript(FIXTURE.read_text(encoding="utf-8"))
    corrected, unreadable = load_entries()
    assert (corrected.file, corrected.text, corrected.within) == ("a.png", "041", (0, 0, 30, 25))
    reading = corrected.result.reading
    assert (reading.text, reading.characters[1].box) == ("47", (13, 2, 24, 22))
    assert unreadable.status == "unreadable" and "cut short" in unreadable.result.error
