"""numba's cache must never stop a run."""

import numba
import pytest

from digitpad.algorithms.compiled import jit


def double(x):
    return 2 * x


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    return tmp_path


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_an_empty_file_is_written_afresh(cache, files):
    jit()(double)(1)
    (file,) = cache.rglob(files)
    file.write_bytes(b"")
    assert jit()(double)(2) == 4
    mended = jit()(double)
    assert mended(3) == 6 and mended.stats.cache_hits


def test_a_folder_that_cannot_be_written_is_done_without(cache):
    early = jit()(double)
    (folder,) = cache.iterdir()
    folder.rmdir()
    folder.touch()  # in the folder's way, which stops even the superuser
    assert early(1) == 2 and jit("int64(int64)")(double)(2) == 4
