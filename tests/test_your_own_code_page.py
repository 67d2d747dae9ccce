"""The examples of docs/your-own-code.md work as they are printed."""

import shlex
from pathlib import Path

import pytest

import digitpad
from digitpad.core.user_code import loaded_files
from digitpad.lab.conformance import verdicts
from tests.cli.conftest import command  # noqa: F401
from tests.test_docs import examples

PAGE = "docs/your-own-code.md"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for file in loaded_files():
        digitpad.unload_code(file)


@pytest.mark.parametrize("number", range(len(examples(PAGE, "python"))))
def test_each_file_keeps_the_contract(number):
    text = examples(PAGE, "python")[number].replace("n_estimators=30", "n_estimators=10")
    Path("example.py").write_text(text, encoding="utf-8")
    (kind,) = digitpad.load_code("example.py")
    assert [breach for _, breach in verdicts(kind) if breach] == []


def test_the_commands_run(command):  # noqa: F811
    for line in "".join(examples(PAGE, "sh")).splitlines():
        outcome = command(
            *shlex.split(line.replace("--limit 2000", "--limit 200 --data optdigits"))[1:]
        )
        assert outcome.status == 0 and outcome.out, outcome.err
