import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from digitpad.core.errors import BadFile
from digitpad.core.folders import bundled
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.opinions import combined, opinion_of
from digitpad.reading.numbers.reader import number_reader
from tests.reading.written import picture


@pytest.fixture
def model_file():
    if not (path := os.environ.get("DIGITPAD_TEST_SECOND_READER")):
        pytest.skip("$DIGITPAD_TEST_SECOND_READER does not name a copy of the second reader")
    return Path(path)


@pytest.fixture
def served(model_file, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=model_file.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{model_file.name}"
        monkeypatch.setattr(second_reader_file, "URL", url)
        yield hashlib.sha256(model_file.read_bytes()).hexdigest()
        server.shutdown()


def test_it_is_used_once_it_has_arrived_with_the_right_checksum(served, monkeypatch):
    heading = Image.new("L", (260, 44), 255)
    ImageDraw.Draw(heading).text((8, 4), "Rainfall (mm)", 0, ImageFont.load_default(30))
    with pytest.raises(BadFile, match="wrong checksum"):
        second_reader_file.download()
    assert number_reader().read_words(heading) == ""
    monkeypatch.setattr(second_reader_file, "SHA256", served)
    second_reader_file.download()
    assert number_reader().read_words(heading) == "Rainfall (mm)"
    assert number_reader().read_cell(picture("24.75")).text == "24.75"


@pytest.mark.parametrize("other", ["models/reader.onnx", "resources/icon.svg"])
def test_another_file_is_refused(other):
    with pytest.raises(BadFile, match="is not the PP-OCRv6"):
        second_reader_file.install(bundled(other))
    assert not second_reader_file.is_installed()


def test_a_damaged_copy_is_named(home):
    (home / "downloads").mkdir(parents=True)
    (home / "downloads" / "second-reader.onnx").write_bytes(b"cut short")
    with pytest.raises(BadFile, match="download reader"):
        number_reader()


def test_the_readers_settle_each_others_doubts():
    together = combined({"13": 0.55, "18": 0.45}, {"18": 0.6, "78": 0.4})
    assert together["18"] > 0.9 > 0.1 > together["13"] > together["78"]


def test_a_point_that_only_our_reader_sees_is_kept():
    together = combined({"1.5": 0.9, "15": 0.1}, {"15": 1.0})
    assert together["1.5"] > together["15"]


def test_only_marks_within_a_number_change_its_meaning():
    assert opinion_of([("$12,50.-", 0.5), ("12.50", 0.3), ("-1250", 0.2)]) == pytest.approx(
        {"12.50": 0.8, "-1250": 0.2}
    )
