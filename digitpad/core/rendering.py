"""Figures with no window: as HTML for reports and notebooks, and as picture files."""

import base64
import io
import textwrap
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import IO, Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.figure import SubFigure
from PIL import Image

from digitpad.core.errors import BadFile, BadSetting, require_path
from digitpad.core.figures import Bars, Cell, Figure, ImageGrid, Plot, Table
from digitpad.core.files import PathLike, replacing

_KINDS = ("png", "svg", "pdf")
_COLOURS = ["#3b5bdb", "#e8890c", "#0b8a5c", "#c2398a", "#56a8d9", "#7a7f8c", "#8a5a2b", "#111111"]
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "digitpad",
    "text.parse_math": False,  # a label of the user's stays text
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
}
_WIDTH, _HEIGHT = 8.6, 3.5  # inches
_MOST_TICKS = 12  # a line of more points is a curve, with no marker or tick for each
_PICTURES_IN_A_ROW = 10
_PICTURE = Markup(
    '<div style="display: inline-block; margin: .3em; text-align: center; vertical-align: top; '
    'white-space: pre-line"><img alt="{1}" src="data:image/png;base64,{0}" style="display: block; '
    'width: 5.2em; image-rendering: pixelated; border: 1px solid #dde1ea">{1}</div>'
)


def figure_html(figure: Figure) -> Markup:
    """Without its title. It needs no other file, and all its text is escaped."""
    if isinstance(figure, Table):
        columns = range(len(figure.columns))
        rows = [[figure.text(row, each) for each in columns] for row in range(len(figure.rows))]
        head = _tagged("thead", [_tagged("tr", [_tagged("th", figure.columns)])])
        body = _tagged("tbody", [_tagged("tr", [_tagged("td", row) for row in rows])])
        return _tagged("table", [head + body])
    if isinstance(figure, ImageGrid):
        return Markup().join(_PICTURE.format(_png(rgb), text) for rgb, text in _pictures(figure))
    file = io.BytesIO()
    _write([figure], file, "svg", caption=None)
    svg = file.getvalue().decode()
    return Markup(svg[svg.index("<svg") :])  # matplotlib escapes its text


def notebook_html(figures: Sequence[Figure | str]) -> str:
    parts = [
        _tagged("p", [each])
        if isinstance(each, str)
        else _tagged("h4", [each.title]) + figure_html(each)
        for each in figures
    ]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def as_table(figure: Figure) -> Table:
    if isinstance(figure, ImageGrid):
        raise BadSetting(f"'{figure.title}' is no table; its pictures are in .images.")
    if isinstance(figure, Table):
        return figure
    rows: list[list[Cell]] = []
    for series in figure.series:
        places: Any = figure.categories if isinstance(figure, Bars) else series.x
        spreads = [None] * len(series.y) if series.spread is None else series.spread
        rows += [
            [series.name, x, y, sd] for x, y, sd in zip(places, series.y, spreads, strict=True)
        ]
    return Table(figure.title, ["Series", figure.x_label, figure.y_label, "SD"], rows)


def picture_kind(path: PathLike) -> str:
    require_path(path, "The file for a figure")
    if (kind := Path(path).suffix.lower()[1:]) not in _KINDS:
        raise BadFile(f"A figure is saved as .png, .svg or .pdf, and {path} is none of them.")
    return kind


def save_figures(figures: Sequence[Figure | str], path: PathLike) -> None:
    kind, drawn = picture_kind(path), [f for f in figures if not isinstance(f, Table | str)]
    if not drawn:
        raise BadSetting("There is no plot or picture here to save; to_pandas() gives the table.")
    texts = [each.title for each in figures[:1] if isinstance(each, Table)]
    texts += [each for each in figures if isinstance(each, str)]
    with replacing(path) as file:
        _write(drawn, file, kind, "\n".join(textwrap.fill(text, 120) for text in texts))


def _tagged(tag: str, contents: Sequence[str]) -> Markup:
    return Markup().join(Markup(f"<{tag}>{{}}</{tag}>").format(each) for each in contents)


def _write(
    figures: Sequence[Plot | Bars | ImageGrid], file: IO[bytes], kind: str, caption: str | None
) -> None:
    """With no caption there are no titles either."""
    heights = [
        1.1 * _rows(each) + 0.4 if isinstance(each, ImageGrid) else _HEIGHT for each in figures
    ]
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        sheet = Sheet(figsize=(_WIDTH, sum(heights)), layout="constrained")
        places: Any = sheet.subfigures(len(figures), squeeze=False, height_ratios=heights)
        for figure, place in zip(figures, places.flat, strict=True):
            if caption is not None:
                place.suptitle(textwrap.fill(figure.title, 90), fontweight="bold")
            if isinstance(figure, ImageGrid):
                _draw_pictures(place, figure)
            else:
                _draw_chart(place, figure)
        if caption:
            sheet.supxlabel(caption, fontsize=9.5)
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"]) if kind == "svg" else None
        sheet.savefig(file, format=kind, dpi=200, metadata=unsigned)


def _draw_chart(place: SubFigure, chart: Plot | Bars) -> None:
    axes = place.subplots()
    axes.set_prop_cycle(color=_COLOURS)
    if isinstance(chart, Plot):
        _draw_lines(axes, chart)
    else:
        _draw_bars(axes, chart)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(axis="y", color="#e3e6ec")
    if len(chart.series) > 1:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _draw_lines(axes: Axes, plot: Plot) -> None:
    for series, marker in zip(plot.series, cycle("osD^vP*X")):
        curve = plot.joined and len(series.x) > _MOST_TICKS
        axes.errorbar(
            series.x,
            series.y,
            series.spread,
            fmt=("" if curve else marker) + ("-" if plot.joined else ""),
            label=series.name,
            capsize=3,
            markersize=5,
        )
    for x, name in plot.marks:
        axes.axvline(x, color=_COLOURS[5], linestyle="--", linewidth=1)
        axes.text(x, 1, f" {name}", transform=axes.get_xaxis_transform(), va="top")
    if plot.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    if plot.joined and plot.series and len(plot.series[0].x) <= _MOST_TICKS:
        axes.set_xticks(plot.series[0].x)
        axes.set_xticks([], minor=True)


def _draw_bars(axes: Axes, bars: Bars) -> None:
    places, width = np.arange(len(bars.categories)), 0.8 / len(bars.series)
    for position, series in enumerate(bars.series):
        drawn = axes.bar(
            places - 0.4 + width * (position + 0.5),
            series.y,
            width,
            yerr=series.spread,
            label=series.name,
            error_kw={"linewidth": 0.8, "capsize": min(3, 12 * width), "ecolor": "#30343f"},
        )
        if len(places) * len(bars.series) <= 12:
            axes.bar_label(drawn, fmt="%.1f", padding=2)
    axes.set_xticks(
        places, [textwrap.fill(name, max(10, 90 // len(places))) for name in bars.categories]
    )
    axes.margins(y=0.1)
    axes.set_ylim(bottom=0)


def _draw_pictures(place: SubFigure, grid: ImageGrid) -> None:
    for index, (rgb, caption) in enumerate(_pictures(grid), 1):
        axes = place.add_subplot(_rows(grid), grid.columns or _PICTURES_IN_A_ROW, index)
        axes.imshow(rgb, interpolation="nearest")
        axes.set(xticks=[], yticks=[], xlabel=caption, frame_on=False)


def _rows(grid: ImageGrid) -> int:
    return -(-len(grid.images) // (grid.columns or _PICTURES_IN_A_ROW))


def _pictures(grid: ImageGrid) -> list[tuple[np.ndarray, str]]:
    """Each in 8-bit colour, with its caption. Signed ones share a scale."""
    levels, colours = np.asarray(grid.images, float), "gray_r"
    if grid.signed:
        levels, colours = 0.5 + 0.5 * levels / (np.abs(levels).max(initial=0) or 1), "RdBu"
    rgb = matplotlib.colormaps[colours](levels, bytes=True)[..., :3]
    return list(zip(rgb, grid.captions or [""] * len(rgb), strict=True))


def _png(rgb: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()
