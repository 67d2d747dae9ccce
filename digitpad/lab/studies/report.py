"""Findings as one HTML page that needs no other file and no network."""

import base64
import io
import textwrap
from collections.abc import Callable, Mapping
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from jinja2 import Environment
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from digitpad.core.figures import Bars, Plot
from digitpad.core.folders import bundled
from digitpad.lab.studies.findings import Findings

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


def report_html(
    findings: Findings, results: Mapping[str, Any], advance: Callable[[float], None]
) -> str:
    figures = [figure for section in findings.sections for figure in section.figures]
    charts = {}
    for position, figure in enumerate(figures):
        advance(position / len(figures))
        if isinstance(figure, Plot | Bars):
            charts[figure] = _svg(figure)
    source = bundled("resources/report.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    return template.render(
        findings=findings,
        versions=results["versions"],
        command=results["command"],
        charts=charts,
        png=_png,
    )


def _svg(chart: Plot | Bars) -> Markup:
    text = io.StringIO()
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(8.6, 3.5), layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(color=_COLOURS)
        if isinstance(chart, Plot):
            _draw_lines(axes, chart)
        else:
            _draw_bars(axes, chart)
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        axes.grid(axis="y", color="#e3e6ec")
        if len(chart.series) > 1:
            figure.legend(loc="outside right center")
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])  # matplotlib escapes its text


def _draw_lines(axes: Axes, plot: Plot) -> None:
    for series, marker in zip(plot.series, cycle("osD^vP*X")):
        line = "-" if plot.joined else ""
        axes.errorbar(
            series.x,
            series.y,
            series.spread,
            fmt=marker + line,
            label=series.name,
            capsize=3,
            markersize=5,
        )
    if plot.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    if plot.joined:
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


def _png(image: np.ndarray) -> str:
    file = io.BytesIO()
    Image.fromarray(np.rint(255 - 255 * np.clip(image, 0, 1)).astype(np.uint8)).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
