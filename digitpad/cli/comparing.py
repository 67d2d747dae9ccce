"""`compare`, `sweep` and `study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad.cli.options import (
    AsJson,
    ByWriter,
    Code,
    Data,
    Jobs,
    Limit,
    Prep,
    Scheduler,
    Seed,
    with_import_options,
)
from digitpad.cli.printing import print_figures, print_json, print_table, progress_bar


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
    from digitpad.lab.notebook import ComparisonResult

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
    else:
        print_figures(ComparisonResult(standings).figures())


@with_import_options
def sweep(
    algorithm: Annotated[
        str, Argument(metavar="ALGORITHM", help="Such as svm:kernel=linear, or a .py file.")
    ],
    over: Annotated[
        str,
        Option(metavar="SETTING=A,B,C", help="A setting, a step such as pca, or samples."),
    ],
    data: Data = "mnist16",
    limit: Limit = None,
    prep: Prep = None,
    folds: Annotated[int, Option(metavar="K", help="Folds of the cross-validation.")] = 5,
    repeats: Annotated[
        int | None, Option(metavar="R", help="By default 1 for classifiers, 3 for clusterers.")
    ] = None,
    by_writer: ByWriter = False,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        Option(metavar="FIGURE", dir_okay=False, help="Save the plots as .png, .svg or .pdf."),
    ] = None,
    code: Code = None,
    as_json: AsJson = False,
) -> None:
    """Vary one setting, and see where the model underfits and overfits."""
    from digitpad.core.files import check_writable
    from digitpad.lab.evaluation import sweep as sweeps
    from digitpad.lab.evaluation.candidate import as_candidate
    from digitpad.lab.notebook import SweepResult

    varied = sweeps.parse_over(over)
    asked = sweeps.Sweep(
        as_candidate(algorithm), *varied, data, limit, prep, folds, repeats, seed, by_writer
    )
    if out:
        from digitpad.core.rendering import picture_kind

        picture_kind(out)
        check_writable(out)
    with progress_bar() as watch:
        result = SweepResult(sweeps.sweep(asked, watch))
    if as_json:
        print_json(result.swept.summary())
    else:
        print_figures(result.figures())
    if out:
        result.save_figure(out)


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
    jobs: Jobs = None,
    scheduler: Scheduler = None,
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
