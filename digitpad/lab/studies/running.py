"""Running a study from its first cell to its report."""

import json
import platform
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import digitpad
from digitpad.core.errors import unknown_name
from digitpad.core.files import replacing
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.workers import open_workers
from digitpad.data.catalogue import load_dataset
from digitpad.lab.studies.bench import Bench, Study
from digitpad.lab.studies.catalogue import STUDIES
from digitpad.lab.studies.findings import Findings, Section, tally
from digitpad.lab.training.command_line import command_line
from digitpad.lab.training.trainer import SEED


@dataclass(frozen=True)
class Request:
    study: str
    out: Path
    data: str | None = None  # None: the paper's own
    quick: bool = False
    seed: int = 0

    def command(self) -> str:
        """The command line that repeats this study."""
        options = {"out": self.out, "data": self.data or None, "seed": self.seed or None}
        return command_line("study", self.study, **options, quick=self.quick)


def run_study(
    request: Request,
    watch: Watch = unwatched,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Findings:
    """Write report.html and results.json, running only the cells that the folder lacks."""
    if request.study not in STUDIES:
        raise unknown_name("study", request.study, STUDIES)
    study, seed = STUDIES[request.study], int(SEED.parse(request.seed))
    watch(Progress("Loading", 0))
    data = load_dataset(request.data or study.data, watch=watch)
    sections: list[Section] = []
    stages, furthest = len(study.sections) + 1, 0.0

    def advance(stage: str, done: float) -> None:
        nonlocal furthest  # a section may run several batches, each counting from 0
        furthest = max(furthest, (len(sections) + done) / stages)
        watch(Progress(stage, furthest))

    with open_workers(jobs, scheduler) as workers:
        bench = Bench(data, request.quick, seed, request.out / "cells", workers)
        for stage, section in study.sections.items():
            bench.tick = partial(advance, stage)
            sections.append(section(bench))
    subtitle = f"{_subtitle(study, bench)} {tally(sections)}".strip()
    findings = Findings(study.title, subtitle, sections, request.out / "report.html")
    # Into a folder of its own, or it would only read these cells again.
    again = replace(request, out=Path(f"{study.name}-again")).command()
    results = _results(study, bench, findings) | {"command": again}
    from digitpad.lab.studies.report import report_html  # matplotlib is slow to import

    page = report_html(findings, results, partial(advance, "Writing the report"))
    for name, text in ("results.json", json.dumps(results, indent=1)), ("report.html", page):
        with replacing(request.out / name) as file:
            file.write(text.encode())
    return findings


def _subtitle(study: Study, bench: Bench) -> str:
    sentences = [f"On {bench.data.title}, from seed {bench.seed}."]
    if bench.quick:
        sentences.insert(0, "Quick version: fewer digits, runs and settings than the full study.")
    if Path(bench.data.title).stem != study.data:
        sentences.append(f"The stated figures are for {study.data}, so they need not hold here.")
    return " ".join(sentences)


def _results(study: Study, bench: Bench, findings: Findings) -> dict:
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba")}
    return {
        "study": study.name,
        "data": bench.data.title,
        "quick": bench.quick,
        "seed": bench.seed,
        "versions": {
            "digitpad": digitpad.__version__,
            "python": platform.python_version(),
            **libraries,
        },
        "results": [
            {
                "algorithm": experiment.algorithm,
                "prep": experiment.prep,
                "samples": experiment.samples,
                "measure": experiment.measure.__name__,
                "seeds": bench.seeds(experiment),
                **outcomes.summary(),
            }
            for experiment, outcomes in bench.results.items()
        ],
        "claims": [
            {"section": section.title, **vars(claim)}
            for section in findings.sections
            for claim in section.claims
        ],
    }
