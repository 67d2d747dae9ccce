"""How far a model's confidence can be trusted, as a figure."""

from digitpad.core.figures import Plot, Series
from digitpad.model.record import Results


def error_against_accepted(results: Results) -> Plot | None:
    """None where no labelled sample was held out. The second series is one point: "sure"."""
    acceptance = results.acceptance
    if acceptance is None:
        return None
    series = [Series("Most confident first", 100 * acceptance.errors, 100 * acceptance.shares)]
    if acceptance.sure_share:
        name = f"Sure of {acceptance.sure_share:.1%}, wrong on {acceptance.sure_error:.2%} of those"
        series.append(Series(name, [100 * acceptance.sure_error], [100 * acceptance.sure_share]))
    return Plot("Error against share accepted", "Digits accepted (%)", "Error (%)", series)
