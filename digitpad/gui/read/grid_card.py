"""The grid of cells, under the checks that fail on its sheet."""

from PySide6.QtCore import QPoint, Qt

from digitpad.gui.page import Page
from digitpad.gui.read.cell_grid import CellGrid
from digitpad.gui.read.column_menu import ColumnMenu, SetType
from digitpad.gui.read.desk import Desk
from digitpad.gui.widgets.basics import Card, ElidedLabel, action_button, label, plain_tip, restyle


class GridCard(Card):
    def __init__(self, page: Page, desk: Desk, set_type: SetType) -> None:
        super().__init__("Cells")
        self._desk, self._set_type = desk, set_type
        self.grid = CellGrid(desk)
        self._error, self._failures = label(role="muted", wrap=True), ElidedLabel(role="muted")
        restyle(self._failures, tone="bad")
        self._failures.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._type = page.command("Set the column's type…", "F3", self._open_menu)
        self._type_button = action_button(self._type, "quiet", "Column type…")
        self.header.addWidget(self._failures, 4)
        self.header.addWidget(self._type_button)
        self.add(self._error, (self.grid, 1))
        self.grid.horizontalHeader().sectionClicked.connect(self._open_menu)

    def show_current(self, pictured: bool) -> None:
        """A page that has no picture shows its error in the picture's place."""
        review = self._desk.review
        tables = bool(review and review.sheet.page.tables)
        kind = "Table" if tables else "Numbers" if review and review.is_plain else "Fields"
        self.describe(kind if review else " ")
        self.grid.show_current()
        self._type_button.setVisible(tables)
        self._type.setEnabled(tables)
        failures = [str(each.failure) for each in review.failures] if review else []
        count = f"{len(failures)} checks fail" if len(failures) > 1 else "Fails"
        self._failures.setText(f"{count}: {'; '.join(failures)}" if failures else "")
        self._failures.setToolTip(plain_tip("\n".join(failures)))
        self._error.setText((review and review.sheet.page.error) or "")
        self._error.setVisible(pictured and bool(self._error.text()))

    def _open_menu(self, column: int | None = None) -> None:
        if (cell := self._desk.cell) and self._type.isEnabled():
            column = cell.place.column if column is None else column
            header = self.grid.horizontalHeader()
            corner = QPoint(header.sectionViewportPosition(column), header.height())
            ColumnMenu(self, self._desk, self._set_type, column).popup(header.mapToGlobal(corner))
