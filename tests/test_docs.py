"""The manual's examples run, and its generated page is up to date."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from digitpad.cli import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*.md"))]


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = examples("docs/commands.md", "python")
    exec(example, {})
    assert (tmp_path / "svm.npz").exists()


def test_the_command_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = examples("docs/commands.md", "sh")
    for line in example.splitlines():
        app(shlex.split(line)[1:], standalone_mode=False)
        assert capsys.readouterr().out


def test_an_algorithm_is_added_in_one_file(tmp_path):
    example = examples("docs/your-own-code.md", "python")[0]
    (tmp_path / "nearest_mean.py").write_text(example, encoding="utf-8")
    program = (
        "import digitpad.algorithms, pytest;"
        f"digitpad.algorithms.__path__.append({str(tmp_path)!r});"
        "raise SystemExit(pytest.main(['tests/algorithms/test_contract.py', '-k', 'nearest-mean']))"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def test_the_table_of_settings_is_up_to_date():
    page = runpy.run_path(str(ROOT / "docs" / "algorithms.py"))["page"]()
    assert (ROOT / "docs" / "algorithms.md").read_text(encoding="utf-8") == page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
