"""One system of spacing and colour, in light and dark."""

import re
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from digitpad.core.folders import bundled

TIGHT, GAP, PAD = 4, 8, 12  # within a control, between controls, around and between cards
RADIUS = 8
THEMES = ("system", "light", "dark")
_LENGTH = re.compile(r"\b([2-9]|\d\d+)px\b")  # in the style sheet, but for its hairlines


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    well: str  # the ground of canvases, pictures and empty bars
    line: str
    text: str
    muted: str
    ink: str
    accent: str  # marks and text
    button: str  # a fill that white text reads on
    tint: str  # selected things
    good: str
    caution: str
    bad: str
    series: tuple[str, ...]  # ten, so that each digit has its own


LIGHT = Colours(
    window="#eef0f5",
    card="#ffffff",
    well="#f4f5f9",
    line="#d9dde7",
    text="#1b2130",
    muted="#5d667a",
    ink="#1b2130",
    accent="#3b5bdb",
    button="#3b5bdb",
    tint="#e3e9ff",
    good="#177a4c",
    caution="#a85d00",
    bad="#c9352b",
    series=(
        *("#3b5bdb", "#e8790c", "#1a9b62", "#d6336c", "#8648d6"),
        *("#0c9cb5", "#8c5a3c", "#b59a00", "#66707f", "#e57fd0"),
    ),
)
DARK = Colours(
    window="#14171e",
    card="#1e222c",
    well="#171a22",
    line="#343a49",
    text="#e7eaf2",
    muted="#9ba4b8",
    ink="#f2f4fa",
    accent="#8aa2ff",
    button="#4a68e0",
    tint="#2b3558",
    good="#55cf96",
    caution="#ffb454",
    bad="#ff8077",
    series=(
        *("#7c97ff", "#ffa347", "#46c98d", "#ff6b9d", "#b58aff"),
        *("#3cc8e0", "#c79572", "#e3d044", "#a3adbd", "#f7b0e8"),
    ),
)

_applied: list[tuple[Colours, float]] = []


def colours() -> Colours:
    """Read these when painting, never before: the theme can change at any time."""
    return _applied[0][0] if _applied else LIGHT


def scaled(pixels: float) -> int:
    """A length that grows with the text. Like the colours, it can change at any time."""
    return round(pixels * (_applied[0][1] if _applied else 1))


def blend(first: str, second: str, share: float) -> QColor:
    ends = zip(QColor(first).getRgbF(), QColor(second).getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(start + (end - start) * share for start, end in ends))


def icon(name: str) -> QIcon:
    return QIcon(str(bundled(f"resources/icons/{name}.svg")))


def apply_theme(theme: str, text_scale: float = 1.0) -> None:
    """Restyle the whole application. Every widget then gets a StyleChange event."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if theme == "dark" or (theme == "system" and system_dark) else LIGHT
    if _applied == [(chosen, text_scale)]:
        return
    if not _applied:
        app.setStyle("Fusion")
    _applied[:] = [(chosen, text_scale)]
    sizes = {"small": 12, "body": 13, "heading": 14, "large": 20, "huge": 72}
    sheet = Template(bundled("resources/window.qss").read_text(encoding="utf-8")).substitute(
        asdict(chosen),
        **{name: f"{size}px" for name, size in sizes.items()},
        radius=f"{RADIUS}px",
        icons=bundled("resources/icons").as_posix(),
    )
    app.setStyleSheet("")  # replacing one sheet by another takes Qt five times as long
    app.setPalette(_palette(chosen))
    app.setStyleSheet(_LENGTH.sub(lambda length: f"{scaled(int(length[1]))}px", sheet))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)),
        (chosen.card, (role.Base,)),
        (chosen.well, (role.AlternateBase,)),
        (chosen.tint, (role.Highlight,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
