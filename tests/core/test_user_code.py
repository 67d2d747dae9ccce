"""A user's own file: where it stands, how its mistakes are told, and when it is run."""

import json
import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import digitpad
from digitpad.algorithms import registry
from digitpad.algorithms.registry import algorithm_types, make_algorithm, split_name
from digitpad.core.errors import BadCode, BadFile, BadSetting
from digitpad.core.user_code import loaded_files, source_of
from digitpad.core.workers import open_workers
from digitpad.features.chain import parse_steps
from digitpad.lab.conformance import verdicts
from digitpad.lab.evaluation.cross_validation import held_out
from digitpad.lab.starter import write_starter
from tests.cli.conftest import command  # noqa: F401


@pytest.fixture
def homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_starter("Homework.py")
    yield Path("Homework.py")
    for file in loaded_files():
        digitpad.unload_code(file)


def edit(file, old, new):
    """Returns the number of the line that was changed."""
    text = file.read_text()
    file.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def digits():
    return digitpad.load_dataset("optdigits").limited(200)


def test_a_file_stands_for_its_algorithm_and_for_its_step(homework):
    from scipy.ndimage import gaussian_filter
    from sklearn.neighbors import NearestCentroid

    data = digits()
    model = digitpad.train("Homework.py:sharpness=2", data, prep="Homework.py:0.5", calibrate=False)
    assert f"{model.algorithm} {model.preparation}" == "homework:sharpness=2.0 homework-blur:0.5"
    assert source_of(model.algorithm) == homework.resolve()
    x, unseen = (
        gaussian_filter(part.images, (0, 0.5, 0.5)).reshape(len(part), -1)
        for part in (data, data.test)
    )
    expected = NearestCentroid().fit(x, data.labels).predict(unseen)
    np.testing.assert_array_equal(model.predict(data.test), expected)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"C:\My work\a.py:k=2", (r"C:\My work\a.py", "k=2")),
        ("svm:prep=a.py:3", ("svm", "prep=a.py:3")),
        (" lda ", ("lda", "")),
    ],
)
def test_a_name_ends_at_its_colon_but_not_at_a_drives(text, parts):
    assert split_name(text) == parts


def test_a_saved_change_is_taken_up_and_a_broken_one_is_not(homework):
    first = make_algorithm("Homework.py")
    assert type(make_algorithm("Homework.py")) is type(first)
    edit(homework, "setting(1.0", "setting(3.0")
    assert make_algorithm("Homework.py").sharpness == 3
    line = edit(homework, "def scores(self, learned, x):", "def scores(self, learned, x)")
    with pytest.raises(BadCode, match=f"^Homework.py, line {line}: SyntaxError"):
        make_algorithm("Homework.py")
    assert make_algorithm("homework").sharpness == 3


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("import numpy as np", "import nompy", ", line {}: ModuleNotFoundError"),
        ("import numpy as np", "raise SystemExit", ", line {}: SystemExit"),
        ("== label].mean(axis=0)", "== lable].mean()", ", line {}, in fit: NameError"),
        ("2 * x @ means.T", "2 * x @ means", ", line {}, in scores: ValueError"),
        ("(0, self.width, self.width)", "(0, 1)", ", line {}, in apply: RuntimeError"),
        ('return {"means": means}', "return means", r", line \d+: fit must give a dict"),
        ('{"means": means}', '{"means": means, "f": len}', r", line \d+: fit .* 'f' is a"),
        ('{"means": means}', '{"means": means * np.nan}', r", line \d+: fit .*NaN"),
        ('{"means": means}', '{"means": means[:3]}', r", line \d+: fit had 10 .* 3 columns"),
        (".sum(axis=1))", ".sum(axis=1)).argmax(1)", r", line \d+: scores must give an array"),
        (".reshape(x.shape)", "", r", line \d+: apply must give .* \(200, 64\)"),
        ("@dataclass(frozen=True, kw_only=True)", "", ": MyClassifier .* needs @dataclass"),
        ("    sharpness: float", "    k: int = 3\n    sharpness: float", ": .*k has a type"),
        ("setting(1.0", "setting(0.0", ": The setting 'sharpness' must be"),
        ('name = "homework"', 'name = "My work"', ": 'My work' cannot be a name"),
        ('name = "homework"', 'name = "svm"', ": the name 'svm' is taken by digitpad"),
        ('name = "homework-blur"', 'name = "pca"', ": the name 'pca' is taken by digitpad"),
    ],
)
def test_a_mistake_is_told_by_the_users_own_file_and_line(homework, old, new, told):
    line = edit(homework, old, new)
    with pytest.raises(BadCode, match="^Homework.py" + told.format(line)):
        digitpad.train("Homework.py", digits(), prep="Homework.py")
    assert algorithm_types()["svm"].__module__ == "digitpad.algorithms.svm"


def test_two_files_cannot_share_a_name_unless_the_first_has_gone(homework):
    digitpad.load_code(homework)
    Path("copy.py").write_text(homework.read_text())
    with pytest.raises(BadCode, match=re.escape(f"is taken by {homework.resolve()}")):
        digitpad.load_code("copy.py")
    homework.unlink()
    assert source_of(make_algorithm("copy.py")).name == "copy.py"


def test_a_model_file_says_what_it_needs_and_runs_nothing(homework):
    model = digitpad.train("Homework.py", digits(), calibrate=False)
    model.save("model.npz")
    digitpad.unload_code(homework)
    with pytest.raises(BadFile, match="needs the algorithm 'homework'"):
        digitpad.load_model("model.npz")
    with np.load("model.npz") as saved:
        arrays, header = dict(saved), json.loads(saved["header"].tobytes())
    as_file = {"algorithm": {"name": "Homework.py", "settings": {}}}
    as_step = {
        "algorithm": {"name": "kmeans", "settings": {}},
        "preparation": {"steps": "Homework.py", "learned": [{}]},
    }
    for change in (as_file, as_step):
        text = json.dumps(header | change).encode()
        np.savez("odd.npz", **arrays | {"header": np.frombuffer(text, np.uint8)})
        with pytest.raises(BadFile, match=r"needs the .* 'Homework.py'"):
            digitpad.load_model("odd.npz")
    assert loaded_files() == []
    digitpad.load_code(homework)
    again = digitpad.load_model("model.npz")
    np.testing.assert_array_equal(again.predict(digits()), model.predict(digits()))


def test_workers_run_it_without_the_file_and_name_its_lines(homework):
    line = edit(
        homework, "        means = np.empty", "        1 / (self.sharpness - 2); means = np.empty"
    )
    good, bad = (make_algorithm(f"Homework.py:sharpness={each}") for each in (1, 2))
    run = partial(partial, held_out)
    call = run(good, parse_steps("homework-blur"), digits(), 0)
    homework.unlink()
    with open_workers(jobs=2) as workers:
        ((_, outcome),) = workers.run([call], lambda: None)
        assert outcome.metrics == call(lambda _: None).metrics
        assert outcome.model.algorithm == good
        with pytest.raises(BadCode, match=f"Homework.py, line {line}, in fit: ZeroDivisionError"):
            list(workers.run([run(bad, (), digits(), 0)], lambda: None))


def test_a_scikit_learn_classifier_goes_by_its_variable(homework):
    forest = "from sklearn.ensemble import *\nforest = RandomForestClassifier(5)\n"
    Path("trees.py").write_text(forest)
    model = digitpad.train("trees.py:max_depth=3", digits(), calibrate=False)
    assert model.algorithm.name == "forest"
    assert model.learned["estimator"][0].max_depth == 3
    Path("trees.py").write_text(forest + "extra = ExtraTreesClassifier()\n")
    with pytest.raises(BadSetting, match=r"more than one algorithm \(forest, extra\)"):
        make_algorithm("trees.py")


def test_installed_packages_join_and_a_broken_one_is_left_out(homework, tmp_path, monkeypatch):
    (info := tmp_path / "course-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: course\nVersion: 1\n")
    entries = "a = Homework:MyClassifier\nb = gone:Away\nc = digitpad.algorithms.lda:Lda\n"
    (info / "entry_points.txt").write_text("[digitpad.algorithms]\n" + entries)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "ALGORITHMS", replace(registry.ALGORITHMS))
    try:
        assert make_algorithm("homework:sharpness=2").sharpness == 2
    finally:
        sys.modules.pop("Homework", None)
    missing, clashing = registry.refused_packages()
    assert "No module named 'gone'" in missing and "'lda' is taken" in clashing


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("report(label / data.classes)", "pass", "cancelled"),
        ('{"means": means}', '{"means": means + np.random.rand() / 99}', "same seed"),
        ("2 * x @", "2 * (x - x.mean(0) / 9) @", "other pictures"),
        ("        return {", "        data.x[0, 0] += 0.01\n        return {", "left as they were"),
        ("self.sharpness * (", "-self.sharpness * (", "learns"),
        (".reshape(x.shape)", ".reshape(x.shape) - 1", "output()"),
    ],
)
def test_the_contract_suite_finds_what_is_wrong(homework, old, new, broken):
    edit(homework, old, new)
    kinds = digitpad.load_code(homework)
    failed = [promise for kind in kinds for promise, breach in verdicts(kind) if breach]
    assert len(failed) == 1 and broken in failed[0]


def test_new_writes_a_file_that_passes_check_and_overwrites_none(homework, command):  # noqa: F811
    assert command("new", "svm.py").status == 0
    assert "already there" in command("new", "svm.py").err
    Path("copy.py").write_text(homework.read_text())
    passed = command("check", "svm.py", homework, "copy.py")
    assert passed.status == 0 and "svm.py: my-svm" in passed.out and "FAIL" not in passed.out
    Path("empty.py").touch()
    failed = command("check", "empty.py", "svm.py")
    assert failed.status == 1 and "holds no algorithm" in failed.out and "my-svm" in failed.out
