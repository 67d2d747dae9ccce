import pytest

from digitpad.core.progress import Cancelled
from digitpad.reading.documents.batch import list_pictures, read_files
from tests.reading.written import picture


def test_a_folder_is_listed_in_natural_order_without_other_files(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("10.png", "2.JPG", "more/1.heic", "notes.txt", "._2.JPG"):
        (tmp_path / name).touch()
    listed = [path.relative_to(tmp_path).as_posix() for path in list_pictures([tmp_path])]
    assert listed == ["2.JPG", "10.png", "more/1.heic"]


def test_a_batch_reports_each_result_keeps_no_pixels_and_can_be_cancelled(tmp_path):
    picture("42").save(tmp_path / "a.png")
    seen = []

    def watch(progress):
        seen.append(progress.partial)
        if progress.done == 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_files([tmp_path / "a.png"] * 4, watch=watch)
    assert [result.reading.text for result in seen] == ["42", "42"]
    assert all(character.ink is None for character in seen[0].reading.characters)


def test_a_name_that_the_system_refuses(tmp_path):
    (result,) = read_files(list_pictures([tmp_path / ("n" * 5000)]))
    assert result.error.startswith("Cannot read")
