"""What lets a result show itself in Jupyter, go to pandas, and be saved as a picture."""

from collections.abc import Sequence
from typing import Any

from digitpad.core.errors import BadSetting
from digitpad.core.files import PathLike


class Displayed:
    """A figure inherits this as it is; any other result also says what its `figures` are."""

    def figures(self) -> Sequence[Any]:
        """Tables, plots and pictures, the main table first. A text among them is a paragraph."""
        return [self]

    def to_pandas(self) -> Any:
        """The main table, or a plot's points, as a DataFrame."""
        from digitpad.core.rendering import as_table

        table = as_table(self.figures()[0])
        return data_frame(list(table.rows), columns=list(table.columns))

    def save_figure(self, path: PathLike) -> None:
        """Its plots and pictures, one below another, as .png, .svg or .pdf."""
        from digitpad.core.rendering import save_figures

        save_figures(self.figures(), path)

    def _repr_html_(self) -> str:
        from digitpad.core.rendering import notebook_html  # matplotlib is slow to import

        return notebook_html(self.figures())


def data_frame(rows: list[Any], columns: list[str] | None = None) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise BadSetting(
            'to_pandas needs pandas: install with pip install ".[notebook]".'
        ) from error
    return pandas.DataFrame(rows, columns=columns)
