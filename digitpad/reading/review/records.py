"""Sheets, corrections and forms as JSON, for the list's file."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.forms.form_file import form_as_json, parse_form
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.table import Table, Total
from digitpad.reading.numbers.result import Alternative, Box, Number
from digitpad.reading.review.corrections import Correction, Region
from digitpad.reading.review.sheet import Layout, Method, Sheet

_ALTERNATIVES = 3


def slimmed(page: Page) -> Page:
    """With only what is stored, so that a list of thousands stays small."""
    return _page(json.loads(_dumps(_page_record(page))))


def sheet_record(sheet: Sheet, key_of: Callable[[Form], str]) -> str:
    """A form is stored once, under its key."""
    method = sheet.method
    layouts = [[each.grid.corners, _types_record(each.types)] for each in method.layouts]
    asked = vars(method) | {"form": method.form and key_of(method.form), "layouts": layouts}
    return _dumps(vars(sheet) | {"page": _page_record(sheet.page), "method": asked})


def sheet_from(record: str, forms: Callable[[str], Form]) -> Sheet:
    saved = json.loads(record)
    asked = saved["method"]
    method = replace(
        Method(**asked),
        form=asked["form"] and forms(asked["form"]),
        within=asked["within"] and _box(asked["within"]),
        layouts=tuple(Layout(Grid.of(grid), _types(types)) for grid, types in asked["layouts"]),
    )
    return Sheet(_page(saved["page"]), method, saved["digest"], int(saved["id"]), saved["batch"])


def region_key(region: Region) -> str:
    return _dumps(region._replace(box=region.box and _box(region.box)))


def correction_record(correction: Correction) -> str:
    return _dumps(vars(correction))


def correction_from(record: str) -> Correction:
    saved = json.loads(record)
    (digest, page), turn, box, whole, field = saved["region"]
    region = Region((digest, page), turn, box and _box(box), whole, field)
    return Correction(region, _text(saved["text"]), saved["read_as"], saved["among"])


def form_record(form: Form) -> tuple[str, str]:
    """Its key and its record."""
    folder = form.picture.parent
    record = _dumps([str(folder), form_as_json(form, folder)])
    return hashlib.sha256(record.encode()).hexdigest(), record


def form_from(record: str) -> Form:
    folder, content = json.loads(record)
    return parse_form(content, Path(folder))


def from_format_1(digest: str, entry: str, correction: str, id: int) -> tuple[Sheet, str | None]:
    """A picture and its correction. It had one text, with no boxes for its separate numbers."""
    saved = json.loads(entry)
    result = saved["result"]
    if result["reading"] is None:
        page = Page.failed(_text(result["file"]), _text(result["error"]))
    else:
        text, confidence, sure, characters = result["reading"]
        boxes = np.array([box for _, box, *_ in characters]).reshape(-1, 4)
        around = [_box([*boxes[:, :2].min(0), *boxes[:, 2:].max(0)])] if len(boxes) else []
        numbers = tuple(Number(text, None, confidence, sure, box) for box in around)
        page = Page(_text(text), confidence, sure, numbers=numbers, file=_text(result["file"]))
    method = Method(within=saved["within"] and _box(saved["within"]))
    typed = json.loads(correction)
    return Sheet(page, method, digest, id), typed and _text(typed)


def _page_record(page: Page) -> dict[str, Any]:
    kept = ("text", "confidence", "sure", "turn", "file", "page", "size", "error", "failed_checks")
    in_cells, fields = page.tables or page.fields, page.fields
    return {name: getattr(page, name) for name in kept} | {
        "numbers": [] if in_cells else list(map(_number_record, page.numbers)),
        "fields": {key: _number_record(fields[key]) for key in fields} if fields else None,
        "tables": page.tables and list(map(_table_record, page.tables)),
    }


def _page(saved: Mapping[str, Any]) -> Page:
    fields, tables = saved["fields"], saved["tables"]
    return replace(
        Page(**saved),
        text=_text(saved["text"]),
        file=_text(saved["file"]),
        page=int(saved["page"]),
        size=tuple(saved["size"]),
        failed_checks=tuple(saved["failed_checks"]),
        numbers=tuple(map(_number, saved["numbers"])),
        fields=fields and {name: _number(each) for name, each in fields.items()},
        tables=None if tables is None else tuple(map(_table, tables)),
    )


def _table_record(table: Table) -> dict[str, Any]:
    return {
        "cells": [list(map(_number_record, row)) for row in table.cells],
        "grid": table.grid.corners,
        "heading_rows": table.heading_rows,
        "types": _types_record(table.types),
        "totals": [each.places for each in table.totals],
    }


def _table(saved: Mapping[str, Any]) -> Table:
    totals = [[(row, column) for row, column in places] for places in saved["totals"]]
    return Table(
        tuple(tuple(map(_number, row)) for row in saved["cells"]),
        Grid.of(saved["grid"]),
        saved["heading_rows"],
        _types(saved["types"]),
        tuple(Total(place, tuple(terms)) for *terms, place in totals),
    )


def _number_record(number: Number) -> list[Any]:
    others = [] if number.sure else number.alternatives[:_ALTERNATIVES]
    likely = [[each.text, round(each.probability, 3)] for each in others]
    box = [round(float(edge), 1) for edge in number.box]
    return [number.text, number.value, number.confidence, number.sure, box, likely]


def _number(saved: list[Any]) -> Number:
    text, value, confidence, sure, box, likely = saved
    others = tuple(Alternative(*each) for each in likely)
    return Number(_text(text), value, float(confidence), sure, _box(box), others)


def _types_record(types: tuple[FieldType | None, ...]) -> list[Any]:
    return [each and astuple(each) for each in types]


def _types(saved: list[Any]) -> tuple[FieldType | None, ...]:
    return tuple(
        each and replace(FieldType(*each), choices=each[4] and tuple(each[4])) for each in saved
    )


def _box(edges: Any) -> Box:
    left, top, right, bottom = map(float, edges)
    return left, top, right, bottom


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not a text")
    return value


def _dumps(value: object) -> str:
    return json.dumps(value, default=np.generic.item, separators=(",", ":"))
