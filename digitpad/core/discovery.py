"""Algorithms or steps by name: our own, those of installed packages, and the user's files'."""

import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

from digitpad.core.errors import BadCode, BadSetting, DigitpadError, unknown_name
from digitpad.core.settings import Configurable
from digitpad.core.user_code import is_code, load_code, loaded_kinds, source_of, unload_code
from digitpad.core.user_errors import Check, blaming, guard

Kind = TypeVar("Kind", bound=Configurable)

_NAME = re.compile(r"(?!(all|none)$)[a-z0-9][a-z0-9_-]*")
_NAME_AND_REST = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]*):?(.*)", re.DOTALL)


def split_name(text: str) -> tuple[str, str]:
    """A name or a path, and what follows its colon. A drive's colon is part of the path."""
    ((name, rest), *_) = _NAME_AND_REST.findall(text.strip())
    return name.strip(), rest.strip()


@dataclass
class Registry(Generic[Kind]):
    noun: str
    base: type[Kind]
    package: str  # whose modules are searched, so that no list needs editing
    entry_group: str
    checks: Mapping[str, Check]  # of what a stranger's methods return, by method
    # The class for an object of another library, given the name that it has; or None.
    adopt: Callable[[Any, str], type[Kind] | None] = lambda member, name: None

    def types(self) -> dict[str, type[Kind]]:
        return self._built_in | self._installed[0] | self._named(loaded_kinds())

    def refused_packages(self) -> list[str]:
        """A sentence for each entry point that would not load."""
        return self._installed[1]

    def named(self, name: str) -> type[Kind]:
        """By a name or a .py file that the user gave."""
        if not is_code(name):
            if kind := self._known(name):
                return kind
            raise unknown_name(self.noun, name, self.types())
        kinds = self._named(load_code(name))
        if not kinds:
            raise BadSetting(f"{name} holds no {self.noun}.")
        if len(kinds) > 1:
            raise BadSetting(
                f"{name} holds more than one {self.noun} ({', '.join(kinds)}); give the name of "
                f"one, and the file with --code {name} or digitpad.load_code."
            )
        return kinds.popitem()[1]

    def needed(self, name: str) -> type[Kind]:
        """By a name that a stored file gave, which must never lead to running one."""
        if kind := self._known(name):
            return kind
        raise BadSetting(
            f"it needs the {self.noun} '{name}'. Open the .py file that holds it first: in the "
            "window, with --code FILE, or with digitpad.load_code."
        )

    def admit(self, members: Mapping[str, object], file: Path) -> list[type[Kind]]:
        """The classes of this kind among what a user's file defines, checked and guarded."""
        taken = {name: kind for name, kind in self.types().items() if source_of(kind) != file}
        kinds: list[type[Kind]] = []
        for variable, member in members.items():
            with blaming(str(file)):
                repeated = any(member is kind for kind in kinds)
                kind = None if repeated else self._outsider(member, variable, file.name)
            if kind:
                self._take_name(kind, file.name, taken)
                kind._source = file  # type: ignore[attr-defined]
                kinds.append(kind)
        return kinds

    def _known(self, name: str) -> type[Kind] | None:
        return self._built_in.get(name) or self.types().get(name)  # ours need no search

    def _named(self, members: Any) -> dict[str, type[Kind]]:
        return {vars(member)["name"]: member for member in members if self._is_named(member)}

    def _is_named(self, member: object) -> bool:
        return isinstance(member, type) and "name" in vars(member) and issubclass(member, self.base)

    @cached_property
    def _built_in(self) -> dict[str, type[Kind]]:
        found: dict[str, type[Kind]] = {}
        for module in pkgutil.iter_modules(import_module(self.package).__path__):
            if not module.ispkg:
                found |= self._named(vars(import_module(f"{self.package}.{module.name}")).values())
        return dict(sorted(found.items()))

    @cached_property
    def _installed(self) -> tuple[dict[str, type[Kind]], list[str]]:
        from importlib.metadata import entry_points

        taken, refusals = dict(self._built_in), []
        for entry in entry_points(group=self.entry_group):
            try:
                with blaming(entry.value):
                    kind = self._outsider(entry.load(), entry.name, entry.value)
                if kind is None:
                    raise BadCode(f"{entry.value} is no {self.noun} with a name.")
                self._take_name(kind, entry.value, taken)
            except DigitpadError as error:
                refusals.append(f"The installed {self.noun} '{entry.name}' is left out. {error}")
        return {name: taken[name] for name in sorted(taken.keys() - self._built_in)}, refusals

    def _outsider(self, member: Any, variable: str, where: str) -> type[Kind] | None:
        if not self._is_named(member):
            return None if variable.startswith("_") else self.adopt(member, variable)
        for label, usual in ("title", member.name), ("objective", "Objective"):
            if not hasattr(member, label):
                setattr(member, label, usual)
        guard(member, self.checks)
        try:
            member()
        except DigitpadError as error:
            raise BadCode(f"{where}: {error}") from error
        return member

    def _take_name(self, kind: type[Kind], where: str, taken: dict[str, type[Kind]]) -> None:
        name = vars(kind)["name"]
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise BadCode(
                f"{where}: {name!r} cannot be a name; use small letters, digits and hyphens."
            )
        other = source_of(taken.get(name))
        if other and not other.exists():  # it was renamed or moved
            unload_code(other)
        elif name in taken:
            owner = other or ("digitpad" if name in self._built_in else "an installed package")
            raise BadCode(
                f"{where}: the name '{name}' is taken by {owner}; give this {self.noun} another."
            )
        taken[name] = kind
