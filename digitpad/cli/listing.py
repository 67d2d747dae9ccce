"""`list`."""

from typing import Any

from digitpad.cli.options import AsJson, Code
from digitpad.cli.printing import print_json, print_note, print_table


def list_everything(code: Code = None, as_json: AsJson = False) -> None:
    """List algorithms, steps, datasets, models and studies."""
    from digitpad.core.figures import Table

    found = _everything()
    if as_json:
        print_json(found)
        return
    for kind, items in found.items():
        rows = []
        for item in items:
            rows.append((item["name"], "", item["description"]))
            rows += [
                ("", f"{each['name']}={each['default']}", f"{each['help']} ({each['allowed']})")
                for each in item.get("settings", [])
            ]
        print_table(Table(kind.capitalize(), ["Name", "Setting", "Description"], rows))


def _everything() -> dict[str, list[dict[str, Any]]]:
    from digitpad.algorithms.contract import Clusterer
    from digitpad.algorithms.registry import algorithm_types, refused_packages
    from digitpad.data.catalogue import listings
    from digitpad.data.imports import stored_imports
    from digitpad.features.chain import step_types
    from digitpad.lab.studies.catalogue import STUDIES
    from digitpad.model.store import BUILT_IN, stored_models

    def configurable(kind: Any) -> dict[str, Any]:
        settings = [{**vars(each), "allowed": each.allowed} for each in kind.settings()]
        return {"name": kind.name, "description": kind.explanation(), "settings": settings}

    models, damaged = stored_models()
    for error in [*damaged, *stored_imports()[1], *refused_packages()]:
        print_note(str(error))
    return {
        "algorithms": [
            configurable(kind)
            | {"kind": "clusterer" if issubclass(kind, Clusterer) else "classifier"}
            for kind in algorithm_types().values()
        ],
        "steps": [configurable(kind) for kind in step_types().values()],
        "datasets": [
            {
                "name": listing.name,
                "description": listing.description + ("" if listing.ready else " (not here yet)"),
                "ready": listing.ready,
            }
            for listing in listings().values()
        ],
        "models": [{"name": BUILT_IN, "description": "The shipped cnn"}]
        + [
            {**vars(entry), "path": str(entry.path), "description": str(entry.path)}
            for entry in models
        ],
        "studies": [{"name": name, "description": STUDIES[name].description} for name in STUDIES],
    }
