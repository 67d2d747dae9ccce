"""The choice between reading numbers, tables and a form."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from digitpad.gui.page import Page
from digitpad.gui.read.desk import Desk
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import action_button, button, label, row
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.review.sheet import Method, Sheet

_RECENT_FORMS, _NAME_LETTERS = 6, 18


def design(parent: QWidget, sheet: Sheet | None, form: Path | None = None) -> Path | None:
    from digitpad.gui.forms.designer import design_form

    if sheet is None or form is not None:
        return design_form(parent, form=form)
    return design_form(parent, Path(sheet.file), sheet.page.page, sheet.turn)


class MethodBar(QWidget):
    """It shows how the current sheet was read, which is how new files will be."""

    chosen = Signal(object)  # a Method

    def __init__(self, page: Page, desk: Desk) -> None:
        super().__init__()
        self.method = Method()
        self._state, self._desk = page.state, desk
        self._shown: Method | None = None
        choose: Callable[[Method], None] = self.choose
        plain = page.command("Read as numbers", "Ctrl+N", partial(choose, Method()))
        tables = page.command("Read as tables", "Ctrl+J", partial(choose, Method(tables=True)))
        self._form_actions = [
            page.command("Design a form on this sheet…", "Ctrl+K", self._design),
            page.command("Open a form…", "Ctrl+F", self._open_form),
            page.command("Edit this form…", "Ctrl+Shift+K", self._edit),
        ]
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self._buttons = [
            action_button(plain, text="Numbers"),
            action_button(tables, text="Tables"),
            button("Form…", tip="Read named fields from every sheet"),
        ]
        self._buttons[-1].setMenu(self._menu)
        for each in self._buttons:
            each.setCheckable(True)
        self.setLayout(row(label("Read as", "muted"), *self._buttons, gap=TIGHT))
        self._show()

    def show_current(self) -> None:
        method = self._desk.review.sheet.method if self._desk.review else None
        if method is not None and method is not self._shown:
            self.method = Method().changed_to(method)
            self._show()
        self._shown = method

    def choose(self, method: Method) -> None:
        self.method = method
        self._show()
        self.chosen.emit(method)

    def use_form(self, path: Path | None) -> None:
        if path and (form := self._state.attempt(lambda: load_form(path.absolute()))):
            file = str(path.absolute())
            others = [each for each in self._recent() if each != file]
            self._state.remember("read/forms", [file, *others][:_RECENT_FORMS])
            self.choose(Method(form=form, form_file=file))

    def _recent(self) -> list[str]:
        return [str(each) for each in self._state.recall("read/forms", list[str]())]

    def _show(self) -> None:
        method = self.method
        ways = not (method.tables or method.form), method.tables, method.form is not None
        for each, chosen in zip(self._buttons, ways, strict=True):
            each.setChecked(chosen)
        name = method.form_name[:_NAME_LETTERS].replace("&", "&&")
        self._buttons[-1].setText(f"Form: {name}" if method.form and name != "form" else "Form…")
        self._form_actions[-1].setEnabled(method.form is not None)

    def _fill_menu(self) -> None:
        for action in self._form_actions:
            self._menu.removeAction(action)  # clear() would have PySide delete them
        self._menu.clear()
        for path in map(Path, self._recent()):
            name = str(Path(*path.parts[-2:])).replace("&", "&&")
            self._menu.addAction(name, partial(self.use_form, path))
        self._menu.addSeparator()
        self._menu.addActions(self._form_actions)

    def _open_form(self) -> None:
        self.use_form(dialogs.open_path(self, "Open a form", "digitpad form (*.json)"))

    def _design(self) -> None:
        self.use_form(design(self, self._desk.review.sheet if self._desk.review else None))

    def _edit(self) -> None:
        self.use_form(design(self, None, Path(self.method.form_file)))
