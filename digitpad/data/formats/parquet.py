"""Parquet as Hugging Face publishes it: a column of encoded pictures, and one of labels."""

import io
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from digitpad.core.archive import check_expansion
from digitpad.core.errors import BadData, BadFile
from digitpad.core.memory import require_memory
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part, reading
from digitpad.data.formats.headings import LABEL_HEADINGS, WRITER_HEADINGS, chosen_column
from digitpad.data.formats.pictures import picture_parts
from digitpad.data.labels import clean_labels
from digitpad.data.limits import check_count
from digitpad.data.options import AUTO, ImportOptions

MAGIC = b"PAR1"


def read_parquet(
    name: str, parts: Sequence[Sequence[Entry]], options: ImportOptions, report: Report
) -> list[Part]:
    """Each part may come in several files."""
    tables = [_table(name, shards) for shards in parts]
    pictures = [_pictures(shards[0], table) for shards, table in zip(parts, tables, strict=True)]
    read = []
    for part, table in zip(picture_parts(name, pictures, report), tables, strict=True):
        columns = [each for each in table.column_names if not table[each].type.num_fields]
        headings = [each.lower() for each in columns]
        if options.label_column in (AUTO, "none"):
            label = next((each for each in columns if each.lower() in LABEL_HEADINGS), None)
        else:
            label = columns[
                chosen_column(name, options.label_column, headings, range(len(columns)))
            ]
        writer = next((each for each in columns if each.lower() in WRITER_HEADINGS), None)
        labels = None if label is None else _labels(name, table, label)
        found = "no labels" if labels is None else f"labels in the column '{label}'"
        read.append(
            replace(
                part,
                labels=labels,
                writers=None if writer is None else np.array(table[writer].to_pylist(), str),
                found=f"Parquet: {part.found} with {found}",
                columns=tuple(columns),
            )
        )
    return read


def _table(name: str, shards: Sequence[Entry]) -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise BadFile(
            f"Reading {name} needs pyarrow; install it with: pip install 'digitpad[parquet]'"
        ) from error
    tables, count = [], 0
    for shard in shards:
        with reading(shard.name), shard.opener() as file:
            try:
                opened = pyarrow.parquet.ParquetFile(file)
                about = opened.metadata
                check_count(name, count := count + about.num_rows)
                size = sum(
                    about.row_group(at).total_byte_size for at in range(about.num_row_groups)
                )
                check_expansion(shard.name, size, shard.size)
                require_memory(3 * size, f"Loading {shard.name}")
                tables.append(opened.read(use_threads=False))
            except pyarrow.ArrowException as error:
                raise BadFile(f"{shard.name} is damaged or cut short.") from error
        if tables[-1].schema != tables[0].schema:
            raise BadData(f"{shard.name} has other columns than {shards[0].name}.")
    if not count:
        raise BadData(f"{shards[0].name} has no samples.")
    return pyarrow.concat_tables(tables)


def _pictures(shard: Entry, table: Any) -> list[Entry]:
    flat = table.flatten()  # a picture is a pair: image.bytes and image.path
    column = next((each for each in flat.columns if "binary" in str(each.type)), None)
    if column is None or column.null_count:
        raise BadData(
            f"{shard.name} has no column with a picture in every row; "
            "save a table of pixels as CSV."
        )
    return [
        Entry(f"Row {row:,} of {shard.name}", shard.place, len(data), partial(io.BytesIO, data))
        for row, data in enumerate(column.to_pylist(), 1)
    ]


def _labels(name: str, table: Any, column: str) -> np.ndarray | None:
    """Hugging Face numbers the classes, names them in the schema, and hides a label as -1."""
    labels = table[column].to_pylist()
    try:
        names = json.loads(table.schema.metadata[b"huggingface"])["info"]["features"][column][
            "names"
        ]
        named = dict(enumerate(names))
    except (LookupError, TypeError, ValueError):
        named = {label: label for label in labels if label is not None}
    if named and not any(label in named for label in labels):
        return None
    return clean_labels(name, np.array([str(named.get(label, "")) for label in labels], object))
