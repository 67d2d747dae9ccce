"""Findings as one HTML page that needs no other file and no network."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment

from digitpad.core.folders import bundled
from digitpad.core.rendering import figure_html
from digitpad.lab.studies.findings import Findings


def report_html(
    findings: Findings, results: Mapping[str, Any], advance: Callable[[float], None]
) -> str:
    figures = [figure for section in findings.sections for figure in section.figures]
    charts = {}
    for position, figure in enumerate(figures):
        advance(position / len(figures))
        charts[figure] = figure_html(figure)
    source = bundled("resources/report.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    return template.render(
        findings=findings,
        versions=results["versions"],
        command=results["command"],
        charts=charts,
    )
