"""The mean images as they formed, tied to the objective curve."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from digitpad.core.figures import ImageGrid
from digitpad.gui.clusters.transport import Transport
from digitpad.gui.page import Page
from digitpad.gui.widgets.basics import EmptyState, column
from digitpad.gui.widgets.charts import ChartView
from digitpad.gui.widgets.figure_card import FigureCard, FigureTabs, Tab
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.split import one_above_another
from digitpad.lab.views.clusters import numbered_means
from digitpad.lab.views.outcome import objective_curve
from digitpad.model.model import Model
from digitpad.model.record import Frame

_MEANS_NOTE = "Each cluster's mean image, over its name. Click one to see its members."


class Replay(QWidget):
    subject = ""  # of its slides
    moved = Signal()  # to another frame
    chosen = Signal(int)  # a cluster

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._model: Model | None = None
        self._frames: tuple[Frame, ...] = ()
        self._learned: list[ImageGrid] = []
        self._cluster, self._wide = -1, False
        self.grid, self.chart = ImageGridView(smallest=26, largest=400), ChartView()
        self.transport = Transport(page)
        self.pictures = FigureTabs(page.state, "Cluster means", self.grid)
        self.pictures.add(self.transport)
        no_curve = EmptyState("", "There is no curve: this model took no steps.")
        self.curve = FigureCard(page.state, "Objective", self.chart, empty=no_curve)
        self._split = one_above_another((self.pictures, 2), (self.curve, 1))
        self.setLayout(column(self._split))
        self.chart.setToolTip("Click to go to that step of the replay")
        self.transport.moved.connect(self._move)
        self.pictures.tabs.currentChanged.connect(self._mark_cluster)
        self.grid.selected.connect(self._choose)
        self.chart.scene().sigMouseClicked.connect(self._seek)

    @property
    def frame(self) -> Frame | None:
        return self._frames[self.transport.frame] if self._frames else None

    @property
    def at_start(self) -> bool:
        """Whether the centres have been placed, and nothing else has happened."""
        frame = self.frame
        return frame is not None and frame.sizes is not None and not frame.sizes.any()

    @property
    def namer(self) -> Model | None:
        """The model, where the frame on show is its result and so takes its names."""
        return self._model if self.transport.at_result else None

    def show_model(self, model: Model, frames: tuple[Frame, ...]) -> None:
        self._model, self._frames = model, _with_empty_start(frames)
        self.transport.show_steps([frame.step for frame in frames])
        if len(model.results.curve):
            # The card is too low for a long axis label, so its title names the objective.
            curve = objective_curve("Objective", model.results.curve)
            self.curve.show_figure(replace(curve, title=model.algorithm.objective))
        else:
            self.curve.show_empty()
        self._show_frame()

    def show_learned(self, learned: list[ImageGrid]) -> None:
        self._learned = learned
        self._show_frame()

    def set_wide(self, wide: bool) -> None:
        """With the curve beside the means, they can be twice as large."""
        self._split.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)
        self._split.setSizes([20_000, 9000 if wide else 10_000])
        self._wide = wide
        self._show_frame()

    def select(self, cluster: int) -> None:
        self._cluster = cluster
        self._mark_cluster()

    def _move(self) -> None:
        self.pictures.tabs.setCurrentIndex(0)
        self._show_frame()
        self.moved.emit()

    def _show_frame(self) -> None:
        frame = self.frame
        means = [Tab(self._means(frame), _MEANS_NOTE)] if frame else []
        self.pictures.show_tabs([*means, *map(Tab, self._learned)])
        self._mark_cluster()
        if self._model:
            self.curve.subject = self.subject
            self.pictures.subject = f"{self.subject} · {self.transport.position.text()}"
        if frame and self._model and len(curve := self._model.results.curve):
            step = len(curve) if self.transport.at_result else frame.step
            value, objective = curve[step - 1], self._model.algorithm.objective
            text = format(value, ",.0f" if abs(value) >= 10_000 else ".5g") if step else "Start"
            self.chart.mark(None if self.transport.at_result or not step else step)
            self.curve.describe(*((text, objective) if self._wide else (f"{text} · {objective}",)))

    def _means(self, frame: Frame) -> ImageGrid:
        means = numbered_means(frame, self.namer)
        if self.at_start:  # a blank line for the purity, or the pictures would change their size
            return replace(
                means, captions=[text.replace("digits", "digits\n") for text in means.captions]
            )
        return means

    def _shows_means(self) -> bool:
        return bool(self._frames) and self.pictures.tabs.currentIndex() == 0

    def _mark_cluster(self) -> None:
        self.grid.select(self._cluster if self._shows_means() else -1)

    def _choose(self, index: int) -> None:
        if self._shows_means():
            self.chosen.emit(index)

    def _seek(self, click: Any) -> None:
        self.transport.go_near(self.chart.getViewBox().mapSceneToView(click.scenePos()).x())


def _with_empty_start(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """Starting centres come with no counts. They get counts of zero, to line up with the rest."""
    if len(frames) < 2 or frames[0].step or frames[0].sizes is not None or frames[1].sizes is None:
        return frames
    table = None if frames[1].table is None else 0 * frames[1].table
    start = replace(
        frames[1], step=0, means=frames[0].means, sizes=0 * frames[1].sizes, table=table
    )
    return start, *frames[1:]
