"""`train` and `evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from digitpad.cli.datasets import refuse_own_source
from digitpad.cli.options import AsJson, Code, Data, Limit, Prep, Seed, with_import_options
from digitpad.cli.printing import print_json, print_note, print_table, progress_bar

if TYPE_CHECKING:
    from digitpad.lab.training.runs import Run
    from digitpad.model.model import Model
    from digitpad.model.record import Results


@with_import_options
def train(
    algorithm: Annotated[
        str, Argument(metavar="ALGORITHM", help="A name from 'digitpad list', or a .py file.")
    ],
    data: Data = "mnist16",
    limit: Limit = None,
    prep: Prep = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; may be repeated.")
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", dir_okay=False, help="Save to this .npz, and not for the window."),
    ] = None,
    code: Code = None,
    as_json: AsJson = False,
) -> None:
    """Train a model, score it and save it."""
    from digitpad.algorithms.registry import parse_assignments
    from digitpad.lab.evaluation.candidate import as_candidate
    from digitpad.lab.training.runs import Run, run_training
    from digitpad.model.store import store

    asked = as_candidate(algorithm).with_settings(parse_assignments(settings or []))
    run = Run(asked.algorithm, data, limit, prep if asked.prep is None else asked.prep, seed)
    if out or run.algorithm.storable:
        _check_destination(out, run)
    with progress_bar() as watch:
        model = run_training(run, watch)
    saved = "A scikit-learn model is not saved, since that would take a pickle."
    if out:
        model.save(out)
        saved = f"Saved to {out}."
    elif run.algorithm.storable:
        _, model = store(model)
        saved = f"Saved as '{model.name}'."
    _print_results(model, model.results, as_json, model.name)
    if not as_json:
        print(f"Fitted in {model.results.seconds:.3f} s. {saved}")


@with_import_options
def evaluate(
    model: Annotated[str, Argument(metavar="MODEL", help="A model's file or name, or built-in.")],
    data: Annotated[
        str | None, Option(metavar="D", help="A name or a path; by default the model's own.")
    ] = None,
    code: Code = None,
    as_json: AsJson = False,
) -> None:
    """Score a model on samples that it was not trained on."""
    from digitpad.data.catalogue import load_dataset
    from digitpad.lab.training import runs
    from digitpad.model.store import load_model

    loaded = load_model(model)
    with progress_bar() as watch:
        dataset = load_dataset(data or loaded.origin.data, watch=watch)
        results = runs.evaluate(loaded, dataset, watch)
    _print_results(loaded, results, as_json, f"{loaded.name}, scored on {dataset.title}")


def _check_destination(out: Path | None, run: Run) -> None:
    """Before the run, so that its result is not lost at the end."""
    from digitpad.core.files import check_writable
    from digitpad.model.model import check_saving
    from digitpad.model.store import new_model_path

    if out:
        refuse_own_source(out, run.data)
        check_saving(run.algorithm, out)
    check_writable(out or new_model_path())


def _print_results(model: Model, results: Results, as_json: bool, title: str) -> None:
    from digitpad.core.figures import Table

    for note in results.notes:
        print_note(note)
    if as_json:
        found = {"seconds": results.seconds, "metrics": results.metrics}
        print_json({"algorithm": model.algorithm.name, **found, "left_out": results.left_out})
        return
    rows = [
        (name, f"{value:,.0f}" if abs(value) > 100 else f"{value:.4f}")
        for name, value in results.metrics.items()
    ]
    print_table(Table("", [title, ""], rows))
