import io
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

import digitpad
from digitpad.core import archive, memory
from digitpad.core.errors import BadFile, TooLarge
from digitpad.data import limits
from tests.data.saving import digits, gzipped, npz, pictures, table, write, zipped

X, Y = digits("optdigits")


def declaring(*shape):
    """An array's header, with no array behind it."""
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "|u1", "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (struct.pack(">4I", 0x803, 1_000_001, 28, 28), "limit of 1,000,000"),
        (struct.pack(">4I", 0x803, 5, 60_000, 60_000), "256 a side"),
        (struct.pack(">4I", 0x803, 1_000_000, 256, 256), "memory"),
        (struct.pack(">4I", 0x803, 100_000, 28, 28), "cut short"),
        (zipped({"x_train.npy": declaring(10**9, 28, 28)}), "limit of 1,000,000"),
        (zipped({"x_train.npy": declaring(100_000, 28, 28)}), "cut short"),
        (npz(x=np.ones((1001, 3, 3), bool), y=np.arange(1001)), "1,001 different labels"),
        (gzipped("0," * 3_000_000), "a line of over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_claim_is_refused_before_it_is_allocated(tmp_path, content, message):
    path = write(tmp_path, {"file": content})
    tracemalloc.start()
    try:
        with pytest.raises((TooLarge, BadFile), match=message):
            digitpad.load_dataset(path)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("content", [table(Y, X), zipped(pictures(X, Y))], ids=["table", "zip"])
def test_the_limit_on_samples_is_exact(tmp_path, monkeypatch, content):
    path = write(tmp_path, {"file": content})
    monkeypatch.setattr(limits, "MAX_SAMPLES", 40)
    assert len(digitpad.load_dataset(path)) == 40
    monkeypatch.setattr(limits, "MAX_SAMPLES", 39)
    with pytest.raises(TooLarge):
        digitpad.load_dataset(path)


def test_padding_is_refused_but_our_own_files_always_open(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_ANY_EXPANSION", 10**6)
    blank = np.zeros((3000, 28, 28), np.uint8)
    np.savez_compressed(tmp_path / "a.npz", x=blank)
    packed = write(tmp_path, {"a.gz": gzipped(("0," * 783 + "0\n") * 3000)})
    for path in (tmp_path / "a.npz", packed):
        with pytest.raises(TooLarge, match="300 times"):
            digitpad.load_dataset(path)
    archive.write_archive(tmp_path / "own.npz", "test", 1, {"blank": blank})
    with archive.read_archive(tmp_path / "own.npz", "test", 1) as saved:
        assert saved["blank"].shape == blank.shape


def test_a_model_cannot_claim_a_huge_array(tmp_path):
    archive.write_archive(tmp_path / "a.npz", "model", 1, {"learned": {"$array": "huge"}})
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as file:
        file.writestr("huge.npy", declaring(10**12))
    with pytest.raises(BadFile, match="damaged"):
        digitpad.load_model(tmp_path / "a.npz")


def test_a_run_that_cannot_fit_says_so_before_it_starts(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100_000_000)
    news = []
    with pytest.raises(TooLarge, match=r"needs about .* only 100 MB is free; use fewer samples"):
        digitpad.train("kmeans", "mnist16", prep="autoencoder:2000", watch=news.append)
    assert not news


def test_free_memory_respects_the_limit_of_the_process():
    resource = pytest.importorskip("resource")
    process = pytest.importorskip("psutil").Process()
    if not hasattr(process, "rlimit"):
        pytest.skip("this system has no limit on a process's memory")
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (process.memory_info().vms + 10**8, before[1]))
    try:
        free = memory.available_memory()
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
    assert 0.8e8 < free <= 1.1e8
