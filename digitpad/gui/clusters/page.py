"""The Clusters page."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from digitpad.algorithms.registry import make_algorithm
from digitpad.core.progress import Progress
from digitpad.gui.clusters.members import Choice, Members
from digitpad.gui.clusters.overview import Overview
from digitpad.gui.clusters.replay import Replay
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.page import Page
from digitpad.gui.state import AppState, Kept
from digitpad.gui.widgets.basics import (
    Card,
    ElidedLabel,
    EmptyState,
    action_button,
    column,
    combo,
    panel,
    plain_tip,
    row,
)
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.lab.naming import name_by_hand
from digitpad.lab.training.runs import Run, run_training
from digitpad.lab.views.clusters import describe_sample, headline, model_names, names_of, tally
from digitpad.lab.views.outcome import learned_pictures
from digitpad.lab.views.survey import Survey, survey
from digitpad.model.model import Model

_EXAMPLE, _EXAMPLE_SAMPLES = "kmeans:init=random,restarts=0", 5000
_START = "The starting centres. Next, each digit joins its nearest."


class ClustersPage(Page):
    """Shows the model in use if that is a clusterer, or else the last that was."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.kept: Kept | None = None
        self.survey: Survey | None = None
        self._model: Model | None = None
        self._choice: Choice | None = None
        self._play_next = False
        self._last_used = state.recall("clusters/model", "")
        self._surveying, self._picturing = Lane(state.jobs), Lane(state.jobs)
        self.chooser = combo("Clusterer", letters=22)
        self.finding = ElidedLabel(role="heading")
        self.replay, self.overview, self.members = Replay(self), Overview(state), Members(state)
        self._lay_out()
        self.chooser.activated.connect(lambda index: state.choose(self._clusterers()[index]))
        self.replay.moved.connect(self._describe_frame)
        self.replay.chosen.connect(lambda cluster: self.choose(Choice(np.array([cluster]))))
        self.overview.cell_chosen.connect(lambda *cell: self.choose(Choice(*cell)))
        self.overview.map.activated.connect(self._open_digit)
        self.overview.map.missed.connect(partial(self.choose, None))
        self.members.activated.connect(self._open_digit)
        self.members.named.connect(self._rename)
        self.strip.busy_changed.connect(lambda busy: self._example.setEnabled(not busy))
        state.models_changed.connect(self._follow_models)
        state.current_changed.connect(self._follow_models)

    def choose(self, choice: Choice | None) -> None:
        """Members are those of the result, so choosing some leaves the replay."""
        if choice:
            self.replay.transport.go_to_result()
        self._choice = choice
        self._show_choice()

    def run_example(self) -> None:
        """Each run has a seed that no stored one has, and so another random start."""
        seed = max((kept.model.origin.seed + 1 for kept in self._clusterers()), default=0) % 2**32
        run = Run(make_algorithm(_EXAMPLE), limit=_EXAMPLE_SAMPLES, seed=seed)
        self.strip.follow(self.state.jobs.run(partial(run_training, run), self._keep_example))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_models()

    def hideEvent(self, event: QHideEvent) -> None:
        self.replay.transport.pause()

    def closing(self) -> None:
        self.state.remember_under(
            "clusters",
            speed=self.replay.transport.speed.currentText(),
            colouring=self.overview.colouring.currentText(),
            model=self._last_used,
        )

    def _lay_out(self) -> None:
        self._side = one_above_another((self.overview, 3), (self.members, 2))
        self._enlarge = self.command("Enlarge the replay", "F5", self._toggle_side)
        self._enlarge.setCheckable(True)
        self._enlarge_button = action_button(self._enlarge, "quiet")
        self.command("Name the cluster", "F2", self._start_naming)
        self.command("Choose no cluster", "Ctrl+Shift+A", partial(self.choose, None))
        self.command("Colour by cluster or by digit", "C", self.overview.switch_colouring)
        self.separate()
        self.command("Save the means…", QKeySequence.StandardKey.Save, self.replay.pictures.save)
        self.command("Save the curve…", "Ctrl+Shift+S", self.replay.curve.save)
        self.command("Save the map or table…", "Ctrl+Shift+D", self.overview.save)
        self.separate()
        self._example = self.command(
            "Run k-means", "Ctrl+Return; Ctrl+Enter", self.run_example, "From a new random start"
        )
        self.again_button = action_button(self._example, "quiet", "New k-means run")
        self.strip = JobStrip(self)
        self.example_button = action_button(self._example, "primary")
        invitation = EmptyState(
            "Watch digits sort themselves into groups",
            f"k-means will group {_EXAMPLE_SAMPLES:,} digits without seeing one label. Then you "
            "can replay its steps, and look inside each group.\n"
            "Every clusterer from the Train page appears here too.",
            self.example_button,
        )
        self._empty = Card("", (invitation, 1))
        top = row(self.chooser, (self.finding, 1), self.again_button, self._enlarge_button)
        self._filled = panel(column(top, (side_by_side((self.replay, 1), (self._side, 1)), 1)))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._filled)
        self.setLayout(column((self._stack, 1), self.strip))

    def _clusterers(self) -> list[Kept]:
        return [kept for kept in self.state.models if kept.model.cluster_names is not None]

    def _follow_models(self) -> None:
        if self.state.current and self.state.current in self._clusterers():
            self._last_used = self.state.current.name
        if not self.isVisible():  # nothing is worked out for a page that nobody sees
            return
        listed = self._clusterers()
        wanted = [kept for kept in listed if kept.name == self._last_used]
        self.kept = next(iter(wanted + listed[-1:]), None)
        self.chooser.clear()
        self.chooser.addItems([kept.name for kept in listed])
        self._stack.setCurrentWidget(self._filled if self.kept else self._empty)
        if self.kept is None:
            self._surveying.clear()
            self.replay.transport.show_steps(())
            self._model = self.survey = self._choice = None
            return
        self.chooser.setCurrentIndex(listed.index(self.kept))
        if self.kept.model is not self._model:
            self._show_model(self.kept.model)

    def _show_model(self, model: Model) -> None:
        before, self._model = self._model, model
        if before is None or before.learned is not model.learned:  # more than a new name
            self.survey = self._choice = None
            self._say_for_samples("", "Loading the digits")
            # A dataset that has gone is no error here: the replay and the table need none.
            self._surveying.replace(
                or_reason(partial(survey, model)), self._surveyed, self._advance
            )
            self.replay.show_learned([])
        self._picturing.replace(lambda watch: learned_pictures(model), self.replay.show_learned)
        assert self.kept is not None
        self.overview.model_subject = self.members.subject = self.replay.subject = self.kept.subject
        self.members.explain(model.algorithm)
        self._show_all()
        if self._play_next:
            self._play_next = False
            self.replay.transport.toggle()

    def _show_all(self) -> None:
        assert self._model is not None
        frames = self._model.results.frames or ((self.survey.frame,) if self.survey else ())
        self.replay.show_model(self._model, frames)
        self._show_samples()

    def _show_samples(self) -> None:
        self.overview.show_survey(self.survey, self._names())
        self._describe_frame()
        self._show_choice()

    def _names(self) -> list[str]:
        return model_names(self._model) if self._model else []

    def _describe_frame(self) -> None:
        frame, namer, counts = self.replay.frame, self.replay.namer, None
        if frame and frame.sizes is not None:
            counts = tally(frame, names_of(frame, namer))
        elif frame and self._model and (result := self._model.results.frames[-1]).sizes is not None:
            counts = tally(result, self._names())  # this frame has no counts of its own
        text = headline(frame, namer) if frame else ""
        text = _START if self.replay.at_start else text
        self.finding.setText(text)
        self.finding.setToolTip(plain_tip(text))
        self.overview.show_tally(counts)

    def _show_choice(self) -> None:
        self.replay.select(self._choice.cluster if self._choice else -1)
        self.members.show_choice(self._choice, self.survey, self._names())
        self.overview.light(self.members.samples)

    def _advance(self, news: list[Progress]) -> None:
        if first_looks := [each.partial for each in news if isinstance(each.partial, Survey)]:
            self._surveyed(first_looks[-1])
        stage = f"{news[-1].stage}, {news[-1].done:.0%}"
        if self.survey is None:
            self._say_for_samples("", stage)
        elif self.overview.view is self.overview.map:
            self.overview.note.setText(f"{stage}: these are the first {len(self.survey.data):,}.")

    def _surveyed(self, found: Survey | str) -> None:
        if isinstance(found, str):
            self._say_for_samples("Its digits cannot be shown", found)
            return
        self.survey = found
        if self._model and self._model.results.frames:
            self._show_samples()
        else:
            self._show_all()

    def _say_for_samples(self, title: str, text: str) -> None:
        self.overview.empty.describe(title, text)
        self.members.empty.describe("", title or text)

    def _keep_example(self, model: Model) -> None:
        self._play_next = True
        self.state.keep(model)

    def _toggle_side(self) -> None:
        self._side.setVisible(not self._enlarge.isChecked())
        self.replay.set_wide(self._enlarge.isChecked())
        self._enlarge_button.setText("Show all" if self._side.isHidden() else "Enlarge the replay")

    def _start_naming(self) -> None:
        if self._enlarge.isChecked():
            self._enlarge.trigger()
        if self.kept and (self._choice is None or self._choice.cluster < 0):
            self.choose(Choice(np.array([0])))
        self.members.name_box.setFocus()
        self.members.name_box.selectAll()

    def _rename(self, cluster: int, name: str) -> None:
        if self.kept is None:
            return
        if named := self.state.attempt(partial(name_by_hand, self.kept.model, cluster, name)):
            self.state.update(self.kept, named)
            self.state.tell(f"Cluster #{cluster + 1} now answers {name or 'nothing'}.")
        else:
            self._show_choice()
        if self.members.name_box.hasFocus():
            self.replay.grid.setFocus()

    def _open_digit(self, sample: int) -> None:
        if self.survey is not None:
            data = self.survey.data
            about = describe_sample(self.survey, self._names(), sample).replace("\n", ". ")
            self.state.open_digit(data.images[sample], f"{about}.", data.framing)
