"""A working file of the user's own code, to start from."""

import re
from pathlib import Path

from digitpad.algorithms.registry import algorithm_types
from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike, replacing
from digitpad.core.folders import bundled
from digitpad.core.user_code import is_code


def write_starter(path: PathLike) -> None:
    """Its classifier and step are named after the file, so that two students' do not clash."""
    file = Path(path)
    if not is_code(file.name):
        raise BadFile(f"The file's name must end in .py, as in {file.stem or 'homework'}.py.")
    if file.exists():
        raise BadFile(f"{path} is already there; choose another name.")
    name = "-".join(re.findall("[a-z0-9]+", file.stem.lower())) or "code"
    own = f"my-{name}" if name in [*algorithm_types(), "all", "none"] else name
    words = {
        "starter.py": file.name if re.fullmatch(r"[\w.-]+", file.name) else "FILE.py",
        "my-classifier": own,
        "My classifier": own.replace("-", " ").capitalize(),
        "my-blur": f"{name}-blur",
    }
    text = bundled("resources/starter.py").read_text(encoding="utf-8")
    with replacing(file) as out:
        out.write(re.sub("|".join(words), lambda found: words[found[0]], text).encode())
