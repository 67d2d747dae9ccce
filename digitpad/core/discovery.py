"""Finding algorithms and steps by looking in their package, so that no list needs editing."""

import pkgutil
from importlib import import_module
from typing import TypeVar

Kind = TypeVar("Kind")


def named_classes(package: str, base: type[Kind]) -> dict[str, type[Kind]]:
    """The subclasses of `base` in a package's own modules that declare a `name`."""
    found = {}
    for module in pkgutil.iter_modules(import_module(package).__path__):
        if module.ispkg:
            continue
        for member in vars(import_module(f"{package}.{module.name}")).values():
            if isinstance(member, type) and "name" in vars(member) and issubclass(member, base):
                found[vars(member)["name"]] = member
    return dict(sorted(found.items()))
