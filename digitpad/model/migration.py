"""Bringing a stored model's content up to the newest format, with the same answers."""

from typing import Any

FORMAT = 2


def migrated(saved: dict[str, Any]) -> dict[str, Any]:
    if saved["format"] == 1:
        saved["fitted"] = saved["results"]["error_curves"] = None
        if saved["algorithm"]["name"] == "mlp":
            _fold_projection(saved["algorithm"]["settings"], saved["learned"])
    return saved


def _fold_projection(settings: dict[str, Any], learned: dict[str, Any]) -> None:
    """Its first layer was fed principal components, and two linear maps in a row are one."""
    del settings["components"]
    learned["bias0"] = learned.pop("offset") @ learned["weights0"] + learned["bias0"]
    learned["weights0"] = learned.pop("projection") @ learned["weights0"]
