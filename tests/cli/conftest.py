import json
import sys
from dataclasses import dataclass

import pytest

from digitpad.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `digitpad` with some words, as the installed script does."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["digitpad", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        code = ended.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run
