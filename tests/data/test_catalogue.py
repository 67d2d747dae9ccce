import numpy as np
import pytest

import digitpad
from digitpad.core.errors import BadFile, BadSetting
from digitpad.ink.framing import GRID16
from tests.reference import reference


@pytest.mark.parametrize(
    ("name", "shape", "tests"),
    [
        ("mnist16", (60000, 16, 16), 10000),
        ("mnist", (60000, 28, 28), 10000),
        ("optdigits", (3823, 8, 8), 1797),
    ],
)
def test_bundled_datasets(name, shape, tests):
    data = digitpad.load_dataset(name)
    assert data.images.shape == shape and len(data.test) == tests
    assert (data.images.min(), data.images.max()) == (0, 1)
    assert set(data.labels) == set(range(10))


def test_mnist16_is_mnist_in_our_framing():
    mnist, mnist16 = digitpad.load_dataset("mnist"), digitpad.load_dataset("mnist16")
    assert np.mean(GRID16.reframe(mnist.images[::300]) != mnist16.images[::300]) < 1e-4


def test_semeion_by_its_path():
    data = digitpad.load_dataset(reference("semeion.data"))
    assert data.images.shape == (1593, 16, 16) and data.test is None
    assert data.framing.aspect == "stretch" and data.framing.binary


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(BadSetting, match="did you mean 'optdigits'"):
        digitpad.load_dataset("optdigit")


def test_a_missing_file_is_named():
    with pytest.raises(BadFile, match=r"nothing\.npz"):
        digitpad.load_dataset("nothing.npz")
