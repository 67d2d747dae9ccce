import os

import pytest

from digitpad.core.errors import TooLarge
from digitpad.core.workers import open_workers


def test_a_worker_that_dies_gets_a_sentence():
    with pytest.raises(TooLarge, match="fewer --jobs"), open_workers(jobs=2) as workers:
        list(workers.run([lambda watch: os._exit(1)], lambda: None))
