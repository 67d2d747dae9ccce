import ast
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.naive_bayes import BernoulliNB

import digitpad
from digitpad.core.errors import BadData, BadSetting
from digitpad.core.figures import Bars, ImageGrid, Series, Table
from digitpad.core.rendering import as_table, notebook_html, save_figures
from digitpad.lab.evaluation.candidate import as_candidate

DATA = digitpad.load_dataset("mnist16").limited(150)
TOUR = Path(__file__).parents[2] / "docs" / "tour.ipynb"


def test_the_example_notebook_runs_and_shows_its_results():
    names, shown = {}, []
    for cell in json.loads(TOUR.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *lines, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(lines, []), TOUR.name, "exec"), names)
            value = eval(compile(ast.Expression(last.value), TOUR.name, "eval"), names)
            shown.append(value._repr_html_() if hasattr(value, "_repr_html_") else repr(value))
    page = "".join(shown)
    for text in ("Validation", "has the lowest error", "it overfits at gamma=10", "elbow", "71"):
        assert text in page


@pytest.mark.parametrize(
    "text",
    [
        "svm",
        "svm:prep=none",
        "svm:prep=deskew,pca:30:samples=all",
        "svm:kernel=linear,prep=deskew,pca:30",
    ],
)
def test_a_row_is_named_as_it_is_written(text):
    assert str(as_candidate(text)) == text


def test_a_rows_own_steps_win_over_the_shared_ones():
    asked = ["svm:prep=deskew,pca:9,kernel=linear", "lda:prep=none", "lda"]
    result = digitpad.compare(asked, DATA, prep="centre", folds=2)
    assert [row.prep for row in result] == ["deskew,pca:9", "", "centre"]
    assert result[0].algorithm.kernel == "linear"
    table = result.to_pandas()
    assert table["error"].tolist() == [row.metrics["error"]["mean"] for row in result]


def test_each_writer_is_kept_out_in_turn():
    writers = np.repeat(["zoe", "al", "<b>"], [70, 50, 30])
    asked = ["naive-bayes:smoothing=1", BernoulliNB()]
    result = digitpad.compare(asked, replace(DATA, writers=writers), by_writer=True)
    x, each = DATA.images.reshape(150, -1), LeaveOneGroupOut()
    errors = 1 - cross_val_score(BernoulliNB(), x, DATA.labels, groups=writers, cv=each)
    for row in result:
        assert row.writers == pytest.approx(dict(zip(["<b>", "al", "zoe"], errors, strict=True)))
    with pytest.raises(BadData, match="who wrote it"):
        digitpad.compare(["lda"], DATA, by_writer=True)


def test_more_clusters_do_not_make_the_best_row():
    few, many = result = digitpad.compare(["kmeans", "kmeans:clusters=40"], DATA, repeats=1)
    assert many.outcomes.mean("purity") > few.outcomes.mean("purity") and result.best is few


def test_a_scikit_learn_model_is_scored_but_never_saved(tmp_path):
    model = digitpad.train(BernoulliNB(), DATA, alpha=0.5)
    assert model.results.metrics["error"] == digitpad.evaluate(model, DATA).metrics["error"] < 0.4
    with pytest.raises(BadSetting, match="pickle"):
        model.save(tmp_path / "model.npz")
    assert not list(tmp_path.glob("*.npz"))


def test_figures_keep_the_users_text_as_text(tmp_path):
    odd = "<i>$x$</i>"
    bars = Bars(odd, odd, odd, [odd], [Series(odd, [2.0])])
    figures = [Table(odd, [odd], [[odd]]), odd, bars, ImageGrid(odd, DATA.images[:1], [odd], True)]
    assert "<i>" not in notebook_html(figures)
    assert as_table(bars).rows == [[odd, odd, 2.0, None]]
    save_figures(figures, tmp_path / "all.svg")
    assert "&lt;i&gt;$x$" in (tmp_path / "all.svg").read_text(encoding="utf-8")


def test_the_manuals_example_runs(capsys):
    page = TOUR.with_name("notebook.md").read_text(encoding="utf-8")
    exec(page.partition("```python")[2].partition("```")[0], {})
    assert "underfits at pca=2" in capsys.readouterr().out
