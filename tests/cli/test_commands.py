import io
import subprocess
import sys

import numpy as np
import pytest

import digitpad
from digitpad.lab.training.runs import Run

SMALL = ("--data", "optdigits", "--limit", 300)


def test_train_then_evaluate(command, tmp_path):
    trained = command("train", "kmeans", *SMALL, "--out", tmp_path / "m.npz", "--json").json
    assert trained["algorithm"] == "kmeans" and trained["seconds"] > 0
    assert set(trained["metrics"]) == {
        "error", "purity", "miscategorisation", "sse", "cluster_accuracy", "matched_accuracy",
        "training_error", "silhouette",
    }  # fmt: skip
    evaluated = command("evaluate", tmp_path / "m.npz", "--json").json
    assert evaluated["metrics"] == pytest.approx(trained["metrics"])


def test_a_trained_model_is_listed_and_found_by_name(command):
    assert "Saved as 'naive-bayes, optdigits'" in command("train", "naive-bayes", *SMALL).out
    listed = command("list", "--json").json
    assert [model["name"] for model in listed["models"]] == ["built-in", "naive-bayes, optdigits"]
    assert "clusters=10" in command("list").out
    scored = command("evaluate", "naive-bayes, optdigits").out
    assert "error" in scored and "scored on optdigits" in scored and "fit" not in scored.lower()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "kmean"], "did you mean 'kmeans'"),
        (["train", "kmeans", "--set", "clusters=0"], "'clusters' must be a whole number from 1"),
        (["train", "kmeans", "--set", "clusters"], "KEY=VALUE"),
        (["train", "kmeans", "--prep", "binarse"], "did you mean 'binarise'"),
        (["train", "kmeans", "--limit", 5], "too few samples"),
        (["train", "kmeans", "--limit", 0], "at least 1"),
        (["train", "kmeans", "--seed", -1], "seed"),
        (["train", "kmeans", "--data", "semeion"], "digitpad download semeion"),
        (["evaluate", "missing.npz"], "no model file"),
        (["evaluate", "long" * 99 + ".npz"], "no model file"),
    ],
)
def test_a_mistake_gets_one_sentence_and_spoils_nothing(command, tmp_path, words, cause):
    kept = tmp_path / "kept.npz"
    kept.write_text("before")
    outcome = command(*words, *(["--out", kept] if words[0] == "train" else []))
    assert outcome.status == 1 and not outcome.out
    assert cause in outcome.err and len(outcome.err.splitlines()) == 1
    assert kept.read_text() == "before"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["trian"], "'trian'"),
        (["train"], "ALGORITHM"),
        (["train", "svm", "--limit", "many"], "--limit"),
        (["train", "svm", "--limit"], "--limit"),
        (["read", "--jsn", "a.png"], "--jsn"),
        (["study", "beyond"], "--out"),
        (["data", "shw"], "'shw'"),
    ],
)
def test_a_mistake_in_the_arguments_gets_one_line(command, words, cause):
    outcome = command(*words)
    assert outcome.status == 2 and not outcome.out
    assert cause in outcome.err and len(outcome.err.splitlines()) == 1


@pytest.mark.parametrize("words", [["-h"], ["data"]])
def test_help_lists_the_commands_in_whole_sentences(command, words):
    outcome = command(*words)
    assert outcome.status == 0 and "..." not in outcome.out.partition("Commands:")[2]
    assert "dataset" in outcome.out


def test_a_forgotten_csv_name_does_not_cost_a_picture(command, tmp_path):
    first, second = tmp_path / "a.JPG", tmp_path / "b.JPG"
    first.write_bytes(b"picture")
    outcome = command("read", "--csv", first, second)
    assert outcome.status == 1 and "is the name of a picture" in outcome.err
    assert first.read_bytes() == b"picture"


def test_a_name_that_the_output_cannot_spell_is_escaped(command, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
        assert command("train", "naive-bayes", *SMALL, "--out", tmp_path / "七.npz").status == 0
    pipe.seek(0)
    assert r"\u4e03.npz" in pipe.read()


def test_help_loads_nothing_heavy_and_the_api_loads_no_qt():
    program = (
        "import sys, digitpad.cli; assert 'numpy' not in sys.modules;"
        "[getattr(digitpad, name) for name in digitpad.__all__];"
        "assert not {'PySide6', 'sklearn', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_model_takes_neither_another_formats_name_nor_a_datasets_place(command, tmp_path):
    outcome = command("train", "lda", *SMALL, "--out", tmp_path / "x.onnx")
    assert outcome.status == 1 and "saved as .npz" in outcome.err and not list(tmp_path.glob("x*"))
    np.savez(tmp_path / "digits.npz", x_train=[1])
    assert "no model" in command("train", "lda", *SMALL, "--out", tmp_path / "digits.npz").err
    assert np.load(tmp_path / "digits.npz")["x_train"] == 1


def test_a_model_file_names_the_code_that_it_needs_and_runs_none(command, tmp_path):
    code, out = tmp_path / "needed.py", tmp_path / "m.npz"
    command("new", code)
    trained = command("train", code, *SMALL, "--out", out, "--json").json
    assert f"--code {code}" in Run.of(digitpad.load_model(out)).command()
    digitpad.unload_code(code)
    assert "needs the algorithm 'needed'" in command("evaluate", out).err
    assert command("evaluate", out, "--code", code, "--json").json == trained
    digitpad.unload_code(code)
