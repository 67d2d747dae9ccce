"""Declared settings. Forms, `--set`, validation and saved headers all come from these."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from digitpad.core.errors import BadCode, BadSetting, unknown_name

Value = int | float | str


@dataclass(frozen=True)
class Setting:
    """A number from `low` to `high`, or one of `choices`; a setting may allow both.

    The type of `low` says whether the number is whole.
    """

    name: str
    default: Value
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    @property
    def allowed(self) -> str:
        options = list(map(str, self.choices))
        if self.low is not None:
            number = "a whole number" if self.whole else "a number"
            options.append(f"{number} from {self.low:.10g} to {self.high:.10g}")
        return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))

    def parse(self, value: object) -> Value:
        """The value in its proper type, whether it was typed or passed."""
        for choice in self.choices:
            if str(choice).lower() == str(value).strip().lower():
                return choice
        number = _as_number(value)
        if number is not None and self.low is not None and self.high is not None:
            in_range = self.low <= number <= self.high
            if in_range and (not self.whole or number == int(number)):
                return int(number) if self.whole else float(number)
        raise BadSetting(f"The setting '{self.name}' must be {self.allowed}, not '{value}'.")


def _as_number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, Integral | Real | str):
        return None
    try:
        return float(value)
    except (ValueError, OverflowError):
        return None


def setting(
    default: Value,
    help: str,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> Any:
    """Declare a field of a `Configurable`."""
    if (low is None) != (high is None) or (low is None and not choices):
        raise ValueError("a setting needs its lowest and highest values, or its choices")
    if low is not None and (isinstance(default, float) or isinstance(high, float)):
        low = float(low)  # setting(0.5, "...", 0, 1) means any number, not just 0 and 1
    return dataclasses.field(
        default=default, metadata={"help": help, "low": low, "high": high, "choices": choices}
    )


@dataclass(frozen=True, kw_only=True)
class Configurable:
    """A frozen dataclass whose fields are all declared with `setting`, and always valid."""

    def __post_init__(self) -> None:
        for declared in self.settings():
            object.__setattr__(self, declared.name, declared.parse(getattr(self, declared.name)))

    @classmethod
    def explanation(cls) -> str:
        """The class's docstring, as one paragraph for users."""
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def settings(cls) -> list[Setting]:
        fields: tuple[Any, ...] = dataclasses.fields(cls)
        if any(isinstance(member, dataclasses.Field) for member in vars(cls).values()):
            raise BadCode(
                f"{cls.__name__} has settings, so it needs "
                "@dataclass(frozen=True, kw_only=True) above it."
            )
        for field in fields:
            if "help" not in field.metadata:
                raise BadCode(
                    f"{cls.__name__}.{field.name} has a type, so it must be declared with "
                    "setting(default, help, low, high)."
                )
        return [Setting(field.name, field.default, **field.metadata) for field in fields]

    @classmethod
    def configured(cls, values: Mapping[str, object]) -> Self:
        names = [declared.name for declared in cls.settings()]
        for name in values:
            if name not in names:
                raise unknown_name("setting", name, names)
        return cls(**values)

    def values(self) -> dict[str, Value]:
        return dataclasses.asdict(self)

    def changed(self) -> dict[str, Value]:
        """The values that differ from the defaults."""
        defaults = {declared.name: declared.default for declared in self.settings()}
        return {name: value for name, value in self.values().items() if value != defaults[name]}
