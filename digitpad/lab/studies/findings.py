"""What a study finds, as plain data, and the tests that its verdicts rest on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from digitpad.core.figures import Figure
from digitpad.lab.evaluation.cross_validation import SIGNIFICANT, Outcomes, paired_p_value
from digitpad.lab.views.standings import p_text


@dataclass(frozen=True)
class Claim:
    """Something that a paper says, beside what was measured."""

    stated: str
    found: str
    holds: bool | None  # None: the runs cannot tell

    @property
    def verdict(self) -> str:
        return {True: "Holds", False: "Does not hold", None: "Unclear"}[self.holds]


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    text: str
    figures: Sequence[Figure]
    claims: Sequence[Claim] = ()


@dataclass(frozen=True, eq=False)
class Findings:
    title: str
    subtitle: str
    sections: Sequence[Section]
    report: Path

    @property
    def claims(self) -> list[Claim]:
        return [claim for section in self.sections for claim in section.claims]


def tally(sections: Sequence[Section]) -> str:
    """How the claims fared, in a sentence."""
    counts = Counter(claim.holds for section in sections for claim in section.claims)
    words = {True: "upheld", False: "not upheld", None: "unclear"}
    parts = [f"{counts[holds]} {word}" for holds, word in words.items() if counts[holds]]
    return f"Claims: {', '.join(parts)}." if parts else ""


def mean_and_sd(outcomes: Outcomes, metric: str) -> str:
    return f"{outcomes.mean(metric):.1%} ± {100 * outcomes.sd(metric):.1f}"


def claim_near(stated: str, figure: float, ours: Outcomes, metric: str, within: float) -> Claim:
    """That a metric is about `figure`. It fails only by a gap that more runs would not close."""
    gap = ours.mean(metric) - figure
    found = (
        f"{mean_and_sd(ours, metric)}: {100 * abs(gap):.1f} points "
        f"{'above' if gap > 0 else 'below'}, where {100 * within:g} are allowed."
    )
    if abs(gap) <= within:
        return Claim(stated, found, True)
    doubt = 2 * ours.sd(metric) / len(ours.each) ** 0.5
    return Claim(stated, found, False if abs(gap) > within + doubt else None)


def claim_higher(
    stated: str, first: Outcomes, second: Outcomes, metric: str, overlap: float = 0.0
) -> Claim:
    """That a metric is higher in the first than in the second, run by run on the same samples."""
    runs = min(len(first.each), len(second.each))
    first, second = Outcomes(first.each[:runs]), Outcomes(second.each[:runs])
    differences = first.values(metric) - second.values(metric)
    p = paired_p_value(differences, overlap)
    found = f"{mean_and_sd(first, metric)} against {mean_and_sd(second, metric)} ({p_text(p)})."
    return Claim(stated, found, bool(differences.mean() > 0) if p < SIGNIFICANT else None)
