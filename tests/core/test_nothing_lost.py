"""Real kills and real failures of the system, in processes of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from digitpad import load_dataset, load_model
from digitpad.core.errors import BadFile
from digitpad.core.files import check_writable, replacing
from digitpad.data import imports, lessons
from digitpad.model import store

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "tests" / "fixtures" / "classifier-format-1.npz"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")

SAVES = f"""
import os, sys
import digitpad
from digitpad.data import imports, lessons
from digitpad.model import store
model = digitpad.load_model({str(MODEL)!r})
data = digitpad.load_dataset("optdigits").take(slice(50))
saves = [
    lambda: model.save(sys.argv[1]),
    lambda: store.store(model),
    lambda: lessons.teach([[(0, 0), (60, 0), (20, 100)]] * 9, 7),
    lambda: imports.save(data, "fifty"),
]
"""
REFUSED = """
for save in saves:
    try:
        save()
    except digitpad.DigitpadError as error:
        print(error)
"""


def start(code, out):
    command = [sys.executable, "-c", SAVES + code, str(out)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)


def stored_counts():
    """Of models, lessons and datasets, once each has been opened."""
    models, taught, data = store.stored_models(), lessons.stored_lessons(), imports.stored_imports()
    assert models[1] == taught[1] == data[1] == []
    assert all(load_model(entry.path) for entry in models[0])
    assert all(len(load_dataset(each.name)) == 50 for each in data[0])
    return len(models[0]), len(taught[0]), len(data[0])


@pytest.fixture
def out(tmp_path):
    return Path(shutil.copy(MODEL, tmp_path / "out.npz"))


def test_a_kill_during_each_save(out):
    """After one round of saves, four more stop, each with its file written and not yet in place."""
    code = """
import threading
for save in saves:
    save()
stopped = threading.Semaphore(0)
os.fsync = lambda file: (stopped.release(), threading.Event().wait())
model = digitpad.load_model(sys.argv[1].replace("out.npz", "other.npz"))
for save in saves:
    threading.Thread(target=save).start()
    stopped.acquire()
print("saving", flush=True)
"""
    shutil.copy(MODEL.with_name("clusterer-format-1.npz"), out.with_name("other.npz"))
    with start(code, out) as process:
        assert process.stdout.readline() == "saving\n"
        process.kill()
    assert load_model(out).algorithm.name == "softmax" and stored_counts() == (1, 1, 1)


@posix_only
def test_a_disk_that_takes_no_more(out, tmp_path):
    code = """
import resource
for save in saves:
    save()
resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
"""
    errors = start(code + REFUSED, out).communicate()[0].splitlines()
    assert len(errors) == 4 and all(line.startswith("Cannot write") for line in errors)
    assert load_model(out) and stored_counts() == (1, 1, 1) and not list(tmp_path.rglob("*.part"))


@posix_only
def test_a_read_only_folder(tmp_path):
    """Permissions mean nothing to root, who therefore acts as another user here."""
    (tmp_path / "kept").write_text("before")
    (tmp_path / "kept").chmod(0o444)
    tmp_path.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        for path in (tmp_path / "kept", tmp_path / "new", tmp_path / "folder" / "new"):
            with pytest.raises(BadFile, match="Cannot write"), replacing(path):
                pass
            with pytest.raises(BadFile, match="Cannot write"):
                check_writable(path)
    finally:
        os.seteuid(user)
        tmp_path.chmod(0o755)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


def test_two_processes_at_once(out):
    code = """
print("ready", flush=True)
input()
for save in saves * 8:
    save()
"""
    both = [start(code, out), start(code, out)]
    assert [process.stdout.readline() for process in both] == ["ready\n"] * 2
    for process in both:
        print(file=process.stdin, flush=True)
    for process in both:
        process.communicate()
    assert [process.returncode for process in both] == [0, 0]
    assert load_model(out) and stored_counts() == (16, 16, 16)


@posix_only
def test_a_private_file_stays_private_and_a_link_a_link(tmp_path):
    (tmp_path / "kept").touch(0o600)
    (tmp_path / "link").symlink_to(tmp_path / "kept")
    with replacing(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "kept").read_text() == "new"
    assert (tmp_path / "kept").stat().st_mode & 0o777 == 0o600


def test_only_what_a_killed_save_left_long_ago_is_swept_away(tmp_path):
    for name in (".digitpad-old.part", "old.part"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / ".digitpad-new.part").touch()
    check_writable(tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".digitpad-new.part", "old.part"]
