import numpy as np
import pytest

from digitpad import load_dataset, load_model
from tests.data.saving import digits, table, write

X, Y = digits("optdigits", 200)


@pytest.fixture
def path(tmp_path):
    return write(tmp_path, {"class.csv": table(16 - X, Y)})


def test_show_says_how_a_file_was_read(command, path):
    shown = command("data", "show", path).out
    assert "labels in column 65; dark on light" in shown and "200 images of 8×8" in shown
    assert shown.splitlines()[-1].replace("|", " ").split() == list(map(str, Y[:11]))


def test_import_use_export_and_delete(command, path, tmp_path):
    assert "as 'class'" in command("data", "import", path, "--orientation", "mirrored").out
    assert "class" in [each["name"] for each in command("list", "--json").json["datasets"]]
    assert command("data", "export", "class", tmp_path / "out.csv").status == 0
    assert np.array_equal(load_dataset(tmp_path / "out.csv").images, X[:, :, ::-1] / 16)
    assert "--yes" in command("data", "delete", "class").err
    assert command("data", "delete", "class", "--yes").status == 0
    assert "no dataset called 'class'" in command("data", "show", "class").err and path.exists()


def test_a_name_that_hides_a_path_says_so(command, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.rename("optdigits")
    assert "./optdigits" in command("data", "show", "optdigits").err
    assert "200 images" in command("data", "show", "./optdigits").out


def test_options_reach_the_model_and_the_other_commands(command, path, tmp_path):
    out, options = tmp_path / "model.npz", ("--data", path, "--orientation", "flipped")
    trained = command("train", "naive-bayes", *options, "--out", out, "--json").json["metrics"]
    assert load_model(out).origin.data == f"{path}?orientation=flipped"
    assert command("evaluate", out, "--json").json["metrics"] == trained
    assert command("evaluate", out, *options, "--json").json["metrics"] == trained
    assert "needs labels" in command("compare", "lda", *options, "--label-column", "none").err
    assert "--data" in command("evaluate", out, "--polarity", "dark-on-light").err


def test_a_failed_run_spoils_nothing(command, path, tmp_path):
    out, before = write(tmp_path, {"model.npz": "before"}), path.read_text()
    ragged = write(tmp_path, {"ragged.csv": before + "1,2,3\n"})
    for words, cause in [
        (("--data", ragged, "--out", out), "Row 201"),
        (("--data", path, "--limit", 1, "--out", out), "two classes"),
        (("--data", path, "--out", path), "the dataset itself"),
        (("--data", ragged, "--out", out / "below-a-file"), "Cannot write"),
    ]:
        failed = command("train", "naive-bayes", *words)
        assert failed.status == 1 and cause in failed.err and "\n" not in failed.err
    assert out.read_text() == "before" and path.read_text() == before


def test_only_the_second_reader_is_installed_as_it(command, path):
    assert "not the PP-OCR" in command("download", "reader", "--file", path).err
    assert "did you mean 'reader'" in command("download", "raeder").err
