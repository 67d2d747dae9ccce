"""`compare` and `study`."""

from typing import Annotated

from typer import Argument, Option

from digitpad.cli.options import AsJson, Data, Limit, Prep, Seed
from digitpad.cli.printing import print_json, print_table, progress_bar


def compare(
    algorithms: Annotated[
        list[str],
        Argument(
            metavar="ALGORITHM...", help="Such as svm or kmeans:init=random,restarts=0; or all."
        ),
    ],
    data: Data = "mnist16",
    limit: Limit = None,
    prep: Prep = None,
    folds: Annotated[int, Option(metavar="K", help="Folds of the cross-validation.")] = 10,
    repeats: Annotated[
        int | None, Option(metavar="R", help="By default 1 for classifiers, 10 for clusterers.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Cross-validate classifiers on the same folds, and run clusterers several times."""
    from digitpad.algorithms.registry import algorithm_types, make_algorithm
    from digitpad.lab import comparison_views as views
    from digitpad.lab.comparison import Comparison
    from digitpad.lab.comparison import compare as run_comparison

    asked = [
        name for text in algorithms for name in (algorithm_types() if text == "all" else [text])
    ]
    comparison = Comparison(
        tuple(map(make_algorithm, asked)), data, limit, prep, folds, repeats, seed
    )
    with progress_bar() as watch:
        standings = run_comparison(comparison, watch)
    if as_json:
        rows = zip(asked, standings.rows, strict=True)
        print_json([{"algorithm": name, **row.outcomes.summary()} for name, row in rows])
        return
    if standings.classifiers:
        print_table(views.classifier_table(standings))
        print(views.verdict(views.by_name(standings.classifiers), folds))
    if standings.clusterers:
        print_table(views.clusterer_table(standings))
