"""A picture as lines of runs, and the numbers that are read from them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from digitpad.reading.numbers.confidence import SURE
from digitpad.reading.numbers.finder import LIKELY, Found, Region
from digitpad.reading.numbers.layout import arrange
from digitpad.reading.numbers.networks import LETTERS, LINE_HEIGHT, SPOILT
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.opinions import digit_odds, meaning
from digitpad.reading.numbers.result import Alternative, Character, Number, as_box
from digitpad.reading.numbers.runs import Run, Verdict
from digitpad.reading.numbers.second_reader import SecondReader
from digitpad.reading.numbers.words import WHOLE_LINE

_CLEAR = 0.75  # the finder's score for a run that is no speck, where there is better writing
_FAINT, _PLAIN = 0.45, 0.9  # ink that may be no number is kept only if it reads plainly
_SAMPLED, _SAMPLE_LENGTH = 10, 8  # stretches, and characters in each
_FULL_PAGE, _MARGIN = 30, 0.1  # characters; of its width
_DITTO, _LOW = 0.6, 30  # of the other writing's height; pixels
_MOST_ALTERNATIVES = 10
_LISTED = 0.8  # the share of mistakes whose right reading is among the alternatives


class Writing:
    """What is written in a region, taken one way up."""

    def __init__(self, region: Region, found: Found, dots: np.ndarray | None = None) -> None:
        """`dots` is for a drawing: the boxes of its short strokes, one of which any point is."""
        self.region, self.found, self._dots = region, found, dots
        small = np.quantile(found.heights, 0.25) if len(found.boxes) else region.size[1]
        self._image = region.image(0.8 * LINE_HEIGHT / small)
        self._zoom = np.tile(self._image.size / region.size, 2)

    @cached_property
    def lines(self) -> list[list[Run]]:
        lines = arrange(self.found.boxes) if len(self.found.boxes) else []
        return [self._runs([self.found.take(run) for run in line]) for line in lines]

    @cached_property
    def _main(self) -> Run:
        return max(
            (run for line in self.lines for run in line), key=lambda run: _clearness(run.found)
        )

    @cached_property
    def samples(self) -> list[Run]:
        """Short stretches of clear writing from all over, which say which way up it is."""
        pieces = []
        for run in (run for line in self.lines for run in line):
            count = len(run.found.boxes)
            parts = np.array_split(np.arange(count), -(-count // _SAMPLE_LENGTH))
            pieces += [
                run if len(parts) == 1 else Run(run.image, run.found.take(part)) for part in parts
            ]
        return sorted(pieces, key=lambda run: -_clearness(run.found))[:_SAMPLED]

    def verdicts(self, second: SecondReader | None) -> tuple[list[list[Verdict]], float]:
        """Each line's numbers, and the probability that none was missed."""
        lines, whole = [], 1.0
        for runs in self.lines:
            lines.append(line := list[Verdict]())
            for run in runs:
                presence, words = self._presence(run), run.words()
                alone = run is self._main and len(words) == 1 and len(self.samples) < 4
                for word in words:
                    verdict = run.read(word, second if presence == 1 else None, alone)
                    chance = 1 - verdict.opinion.get("", 0)
                    trust = presence * (self._clear_of_words(verdict) if verdict.text else 0)
                    if self._may_be_a_staple(verdict) or self._may_be_a_ditto(verdict):
                        verdict = _capped(verdict, 0.6)
                    if run is not self._main and len(verdict.text) == 1 and chance < 0.5:
                        trust = 0  # a crease, more likely than not
                    if trust == 1 or (trust > _FAINT and verdict.confidence >= _PLAIN):
                        line.append(replace(verdict, confidence=verdict.confidence * trust))
                    else:
                        whole *= 1 - presence * chance * max(verdict.opinion.values()) ** 2 / 2
        return _without_echoes(lines), whole

    def only_number(self, second: SecondReader | None) -> Verdict:
        """For a cell or a field: its main line as one word, or failing that, its middle."""
        width, height = self.region.size
        found = Found(
            np.array([[0, 0.2 * height, width, 0.8 * height]]), np.full(1, 0.2), -np.ones(1)
        )
        if len(self.found.boxes):
            lines = [self.found.take(np.concatenate(line)) for line in arrange(self.found.boxes)]
            found = max(
                lines, key=lambda line: line.scores @ (line.heights * _central(line, height))
            )
        is_found = found.scores.max() >= LIKELY
        verdict = self._run(found).read(WHOLE_LINE, second if is_found else None, alone=True)
        return verdict if is_found or not verdict.text else _capped(verdict, 0.8)

    def glance(self) -> Verdict:
        """All that was found as one number, from one look."""
        return self._run(self.found).glance()

    def number(self, verdict: Verdict) -> Number:
        text, belief = verdict.text, verdict.confidence
        boxes = self.region.to_picture(verdict.boxes.clip(0, self._image.size * 2) / self._zoom)
        characters = []
        for place, (symbol, box, ink) in enumerate(zip(text, boxes, verdict.inks, strict=True)):
            own, is_digit = belief, symbol.isdigit()
            if is_digit:  # the number's doubt, shared among the digits that it lies in
                doubt = 1 - digit_odds(verdict.opinion, text, place)[int(symbol)]
                whole_doubt = max(1 - verdict.opinion.get(meaning(text), 0), doubt, 1e-9)
                own = 1 - (1 - belief) * max(float(doubt / whole_doubt), 0.05)
            characters.append(
                Character(symbol, as_box(box), own, own >= SURE, ink=ink if is_digit else None)
            )
        around = boxes if text else self.region.to_picture(np.array([[0, 0, *self.region.size]]))
        likely = _alternatives(verdict)
        return Number(
            text, number_in(text), belief, belief >= SURE, as_box(around), likely, tuple(characters)
        )

    def _runs(self, line: list[Found]) -> list[Run]:
        """Strips overlap in the gaps between runs, so each run keeps to its own half."""
        spans = np.array([as_box(run.boxes)[::2] for run in line]) * self._zoom[0]
        runs = []
        for found, (left, right) in zip(line, spans, strict=True):
            before = spans[spans[:, 1] <= left, 1].max(initial=-np.inf)
            after = spans[spans[:, 0] >= right, 0].min(initial=np.inf)
            runs.append(self._run(found, ((before + left) / 2, (right + after) / 2)))
        return runs

    def _run(self, found: Found, limits: tuple[float, float] = (-np.inf, np.inf)) -> Run:
        dots = None if self._dots is None else self._dots * self._zoom
        return Run(self._image, replace(found, boxes=found.boxes * self._zoom), limits, dots)

    @cached_property
    def _words(self) -> list[np.ndarray]:
        """The boxes of handwritten words, and of stacked fractions."""
        return [
            box
            for best in (run.first.candidates[0] for line in self.lines for run in line)
            for symbol, box in zip(best.symbols, best.boxes, strict=True)
            if symbol == (LETTERS if box[2] - box[0] > 0.8 * (box[3] - box[1]) else SPOILT)
        ]

    def _clear_of_words(self, verdict: Verdict) -> float:
        """Less than 1 for what may be part of a handwritten word, such as a capital or a loop."""
        if not self._words or len(verdict.text) > 2:
            return 1.0
        box, words = np.array(as_box(verdict.boxes)), np.array(self._words)
        gaps = np.maximum(words[:, :2] - box[2:], box[:2] - words[:, 2:])
        gap = (gaps.max(axis=1) / np.maximum(words[:, 3] - words[:, 1], box[3] - box[1])).min()
        return float(np.interp(gap, (0, 0.1, 0.4, 0.5), (0.4, 0.6, 0.85, 1)))

    def _may_be_a_staple(self, verdict: Verdict) -> bool:
        """A lone stroke in the margin of a full page."""
        if verdict.text != "1" or len(self.found.boxes) < _FULL_PAGE:
            return False
        left, _, right, _ = as_box(verdict.boxes) / self._zoom
        return bool(min(right, self.region.size[0] - left) < _MARGIN * self.region.size[0])

    def _may_be_a_ditto(self, verdict: Verdict) -> bool:
        """Two strokes that are small beside the other writing, or lost in their cell."""
        if verdict.text != "11":
            return False
        _, top, _, bottom = as_box(verdict.boxes) / self._zoom
        usual = _DITTO * np.quantile(self.found.heights, 0.8)
        in_cell = min(self.region.size[1] / 3, _LOW)
        return bool(bottom - top < max(usual, in_cell * (len(self.found.boxes) <= 3)))

    def _presence(self, run: Run) -> float:
        """1 for clear writing; less for what may be a speck, or the tail of a line outside."""
        score, main = float(run.found.scores.max()), self._main
        if run is main:
            return min(score / LIKELY, 1)
        top, bottom = run.found.boxes[:, 1].min(), run.found.boxes[:, 3].max()
        height = np.median(main.found.heights)
        at_edge = min(top, self._image.height - bottom) < 0.2 * height
        is_speck = len(run.found.boxes) == 1 and bottom - top < 0.25 * height and score < _PLAIN
        return (
            0.3
            if is_speck or (at_edge and bottom - top < 0.75 * height)
            else min(score / _CLEAR, 1)
        )


def _clearness(found: Found) -> float:
    return float(found.scores**2 @ found.heights**0.5)


def _without_echoes(lines: list[list[Verdict]]) -> list[list[Verdict]]:
    """Two runs over the same ink, such as a digit and its tail, give one number: the fuller."""
    verdicts = sorted(
        (each for line in lines for each in line),
        key=lambda each: (-len(each.text), -each.confidence),
    )
    boxes = np.array([as_box(each.boxes) for each in verdicts]).reshape(-1, 4)
    areas, kept = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1), set()
    for rank, (verdict, box) in enumerate(zip(verdicts, boxes, strict=True)):
        sides = np.minimum(boxes[:rank, 2:], box[2:]) - np.maximum(boxes[:rank, :2], box[:2])
        if not (sides.clip(0).prod(axis=1) > 0.5 * areas[rank]).any():
            kept.add(verdict)
    return [[each for each in line if each in kept] for line in lines]


def _central(line: Found, height: float) -> np.ndarray:
    return 1 - np.abs(line.boxes[:, 1::2].mean(axis=1) / height - 0.5)


def _capped(verdict: Verdict, most: float) -> Verdict:
    return replace(verdict, confidence=min(verdict.confidence, most))


def _alternatives(verdict: Verdict) -> tuple[Alternative, ...]:
    """The readers are too sure, so the other texts share the calibrated doubt, more evenly."""
    others = [each for each in verdict.opinion.items() if each[0] != meaning(verdict.text)]
    others = sorted(others, key=lambda each: -each[1])[: _MOST_ALTERNATIVES - 1]
    weights = np.array([probability for _, probability in others]) ** 0.7
    unlisted = max(1 - sum(verdict.opinion.values()), 1e-4) ** 0.7
    shares = _LISTED * (1 - verdict.confidence) * weights / (weights.sum() + unlisted)
    mark = "," if "," in verdict.text and "." not in verdict.text else "."
    return Alternative(verdict.text, verdict.confidence), *(
        Alternative(text.replace(".", mark), min(float(share), verdict.confidence))
        for (text, _), share in zip(others, shares, strict=True)
    )
