import hashlib
import io
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pytest

import digitpad
from digitpad.core.errors import BadFile
from digitpad.data import semeion


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A stand-in for the official file, on a server of our own."""
    data, table = digitpad.load_dataset("mnist16").limited(30), io.BytesIO()
    np.savetxt(table, np.hstack([data.images.reshape(30, -1), np.eye(10)[data.labels]]), "%d")
    (tmp_path / "semeion.data").write_bytes(table.getvalue())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(semeion, "URL", f"http://127.0.0.1:{server.server_port}/semeion.data")
        monkeypatch.setattr(semeion, "SHA256", hashlib.sha256(table.getvalue()).hexdigest())
        yield tmp_path / "semeion.data"
        server.shutdown()


def test_until_it_is_downloaded_the_error_says_how():
    with pytest.raises(BadFile, match="digitpad download semeion"):
        digitpad.load_dataset("semeion")


def test_a_download_makes_the_name_work(served):
    news = []
    semeion.download(news.append)
    assert len(digitpad.load_dataset("semeion")) == 30
    assert news[-1].done == 1


def test_a_wrong_download_is_not_kept(served):
    served.write_text("Please log in")
    with pytest.raises(BadFile, match=r"checksum.*Open file"):
        semeion.download()
    assert not semeion.is_installed()


def test_a_failed_download_says_what_to_do(served):
    served.unlink()
    with pytest.raises(BadFile, match="--file PATH"):
        semeion.download()


def test_only_the_official_file_can_be_opened_as_semeion(served, tmp_path):
    (tmp_path / "other.data").write_text("1 2 3")
    with pytest.raises(BadFile, match="checksum"):
        semeion.install(tmp_path / "other.data")
    semeion.install(served)
    assert semeion.is_installed()
