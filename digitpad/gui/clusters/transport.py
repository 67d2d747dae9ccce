"""Play, single steps and a slider, over the frames of a replay."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from digitpad.gui.page import Page
from digitpad.gui.widgets.basics import action_button, combo, label, row

_SPEEDS = {"Slow": 1000, "Normal": 350, "Fast": 80}  # milliseconds a frame


class Transport(QWidget):
    """It adds its commands to its page's menu."""

    moved = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._steps: Sequence[int] = ()
        self._timer = QTimer(self)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Step of the replay")
        self.position = label(role="muted")
        self.speed = combo("Speed of the replay", letters=5)
        self.speed.addItems(list(_SPEEDS))
        self._actions = play, back, forward, *_ = (
            page.command("Play or pause the replay", "P", self.toggle),
            page.command("One step back", ",", lambda: self.go_to(self.frame - 1)),
            page.command("One step forward", ".", lambda: self.go_to(self.frame + 1)),
            page.command("Go to the start", "<", lambda: self.go_to(0)),
            page.command("Go to the result", ">", self.go_to_result),
        )
        page.separate()
        self.play_button = action_button(play, "primary", "Pause")
        self.back_button = action_button(back, text="Back")
        self.next_button = action_button(forward, text="Step")
        buttons = self.play_button, self.back_button, self.next_button
        self.setLayout(row(*buttons, (self.slider, 1), self.position, self.speed))
        self._timer.timeout.connect(lambda: self.slider.setValue(self.frame + 1))
        self.slider.valueChanged.connect(self._show_frame)
        self.slider.actionTriggered.connect(lambda: self._play(False))
        self.speed.currentTextChanged.connect(lambda name: self._timer.setInterval(_SPEEDS[name]))
        self.speed.setCurrentText("Normal")
        self.speed.setCurrentText(page.state.recall("clusters/speed", "Normal"))
        self.show_steps(())

    @property
    def frame(self) -> int:
        return self.slider.value()

    @property
    def at_result(self) -> bool:
        return self.frame == self.slider.maximum()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def show_steps(self, steps: Sequence[int]) -> None:
        """The step of each frame. It goes to the last, and sends no signal."""
        self._steps = steps
        self.blockSignals(True)
        self.slider.setRange(0, max(len(steps) - 1, 0))
        self.go_to_result()
        self._show_frame()
        self.blockSignals(False)
        self.slider.setEnabled(len(steps) > 1)
        for action in self._actions:
            action.setEnabled(len(steps) > 1)

    def toggle(self) -> None:
        if not self.playing and self.at_result:
            self.slider.setValue(0)
        self._play(not self.playing and not self.at_result)

    def pause(self) -> None:
        self._play(False)

    def go_to(self, frame: int) -> None:
        self.pause()
        self.slider.setValue(frame)

    def go_to_result(self) -> None:
        self.go_to(self.slider.maximum())

    def go_near(self, step: float) -> None:
        frames = range(len(self._steps))
        self.go_to(min(frames, key=lambda frame: abs(self._steps[frame] - step), default=0))

    def _play(self, playing: bool) -> None:
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
        self.play_button.setText("Pause" if playing else "Play")

    def _show_frame(self) -> None:
        last = self._steps[-1] if self._steps else 0
        # Neither control may change its width, or the slider would move under the pointer.
        widest = f"Step {last:,} of {last:,}"
        self.position.setMinimumWidth(self.position.fontMetrics().horizontalAdvance(widest) + 4)
        self.play_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 48)
        if self.at_result:
            self.pause()
            self.position.setText("Result")
        elif not self._steps[self.frame]:
            self.position.setText("Start")
        else:
            self.position.setText(f"Step {self._steps[self.frame]:,} of {last:,}")
        self.moved.emit()
