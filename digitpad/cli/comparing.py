"""`compare` and `study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad.cli.options import (
    AsJson,
    ByWriter,
    Code,
    Data,
    Limit,
    Prep,
    Seed,
    with_import_options,
)
from digitpad.cli.printing import print_json, print_table, progress_bar


@with_import_options
def compare(
    algorithms: Annotated[
        list[str],
        Argument(metavar="ALGORITHM", help="Such as svm:cost=1,prep=pca:30, a .py file, or all."),
    ],
    data: Data = "mnist16",
    limit: Limit = None,
    prep: Prep = None,
    folds: Annotated[int, Option(metavar="K", help="Folds of the cross-validation.")] = 10,
    repeats: Annotated[
        int | None, Option(metavar="R", help="By default 1 for classifiers, 10 for clusterers.")
    ] = None,
    by_writer: ByWriter = False,
    seed: Seed = 0,
    code: Code = None,
    as_json: AsJson = False,
) -> None:
    """Compare algorithms on the same samples.

    Classifiers are cross-validated on the same folds, and clusterers are run several times.
    """
    from digitpad.algorithms.registry import algorithm_types
    from digitpad.lab.evaluation.candidate import as_candidate
    from digitpad.lab.evaluation.comparison import Comparison
    from digitpad.lab.evaluation.comparison import compare as run_comparison
    from digitpad.lab.views import standings as views

    asked = [
        name for text in algorithms for name in (algorithm_types() if text == "all" else [text])
    ]
    comparison = Comparison(
        tuple(map(as_candidate, asked)), data, limit, prep, folds, repeats, seed, by_writer
    )
    with progress_bar() as watch:
        standings = run_comparison(comparison, watch)
    if as_json:
        rows = zip(asked, standings.rows, strict=True)
        print_json([{"algorithm": name, **row.summary()} for name, row in rows])
        return
    if standings.classifiers:
        print_table(views.classifier_table(standings))
        print(views.verdict(views.by_name(standings.classifiers), standings.folds))
    if standings.clusterers:
        print_table(views.clusterer_table(standings))


@with_import_options
def study(
    name: Annotated[str, Argument(metavar="NAME", help="roeger-frezza, jiang-pham-xu or beyond.")],
    out: Annotated[
        Path, Option(metavar="FOLDER", file_okay=False, help="Give it again to resume a study.")
    ],
    data: Annotated[
        str | None, Option(metavar="D", help="A name or a path; by default the paper's own.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Run a smaller version.")] = False,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Local processes; by default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster instead.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Reproduce a paper, and write report.html and results.json."""
    from digitpad.core.figures import Table
    from digitpad.lab.studies.running import Request, run_study

    with progress_bar() as watch:
        findings = run_study(Request(name, out, data, quick, seed), watch, jobs, scheduler)
    rows = [(claim.stated, claim.found, claim.verdict) for claim in findings.claims]
    print_table(Table(findings.title, ["The claim", "What we measured", "Verdict"], rows))
    print(f"{findings.subtitle}\nThe report is {findings.report}")
