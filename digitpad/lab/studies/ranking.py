"""Ranking methods by quality, and counting the effort that each took to write."""

import ast
from collections.abc import Mapping
from importlib.util import find_spec

from digitpad.algorithms.contract import Algorithm
from digitpad.lab.evaluation.cross_validation import Outcomes


def ranked(named: Mapping[str, Outcomes], metric: str) -> list[str]:
    """Best first. Time has no say, since it differs from run to run; a tie keeps its order."""
    return sorted(named, key=lambda name: named[name].mean(metric), reverse=metric != "error")


def lines_of_code(algorithm: Algorithm) -> int:
    """Of its file and the algorithm files that it draws on, without comments or docstrings."""
    package = Algorithm.__module__.rpartition(".")[0]
    waiting, seen, lines = [type(algorithm).__module__], {Algorithm.__module__}, 0
    while waiting:
        name = waiting.pop()
        if name in seen or not name.startswith(f"{package}."):
            continue
        seen.add(name)
        tree = ast.parse(_source(name))
        lines += len({node.lineno for node in _code(tree)})
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(package):
                waiting += _modules_of(node)
    return lines


def _source(module: str) -> str:
    spec = find_spec(module)  # without importing it, which for a kernel would load the compiler
    assert spec is not None
    return spec.loader.get_source(module)  # type: ignore[union-attr]


def _code(tree: ast.Module) -> list[ast.stmt | ast.expr]:
    """Statements and expressions, other than imports and bare text."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)]
    return [
        n for n in nodes if not isinstance(n, ast.Expr | ast.Constant | ast.Import | ast.ImportFrom)
    ]


def _modules_of(statement: ast.ImportFrom) -> list[str]:
    """The files that `from a import b` uses: a.b where a is a package, or else a."""
    module = statement.module or ""
    spec = find_spec(module)
    if spec is None or spec.submodule_search_locations is None:
        return [module]
    inside = [f"{module}.{alias.name}" for alias in statement.names]
    return [name for name in inside if find_spec(name)]
