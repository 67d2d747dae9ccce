import numba
import pytest

import digitpad.algorithms.compiled  # noqa: F401
from digitpad.core.loading import STAGE, watching_loads
from digitpad.core.progress import Cancelled


def test_only_the_first_call_of_a_loop_counts_as_loading():
    double, heard = numba.njit(lambda x: 2 * x), []
    with watching_loads(heard.append) as first:
        double(1)
    with watching_loads(heard.append) as second:
        double(2)
    assert {progress.stage for progress in heard} == {STAGE}
    assert first.seconds > 0 and second.seconds == 0


def test_a_cancel_before_compiling_leaves_the_loop_usable():
    def cancel(progress):
        raise Cancelled

    double = numba.njit(lambda x: 2 * x)
    with pytest.raises(Cancelled), watching_loads(cancel):
        double(1)
    assert double(2) == 4
