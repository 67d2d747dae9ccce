import numpy as np

from digitpad.features.chain import Preparation, parse_steps


def test_pixels_fade_as_a_gaussian_of_their_distance_from_the_centre():
    steps, images = parse_steps("centre-weight:2"), np.full((1, 7, 10), 0.5, np.float32)
    (faded,) = Preparation.fit(steps, images, np.random.default_rng(0))[1].reshape(1, 7, 10)
    expected = 0.5 * np.exp([0, -0.5, -0.5, -25 / 8])
    np.testing.assert_allclose(faded[[3, 1, 3, 0], [5, 5, 7, 9]], expected, rtol=1e-6)
