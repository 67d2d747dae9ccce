"""Ways to step downhill. Each changes its own parameters in place."""

from collections.abc import Sequence

import numpy as np

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 3


class Adam:
    """Kingma and Ba's: the gradient's running mean over its running root mean square."""

    def __init__(self, parameters: Sequence[np.ndarray], decay: float = 0.0) -> None:
        self._parameters, self._decay, self._steps = parameters, decay, 0
        self._means = [np.zeros(parameter.size, parameter.dtype) for parameter in parameters]
        self._squares = [np.zeros_like(mean) for mean in self._means]

    def step(self, gradients: Sequence[np.ndarray], rate: float) -> None:
        from digitpad.algorithms.compiled.adam import adam_step

        self._steps += 1
        unbiased = np.float32(rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps))
        kept = np.float32(1 - rate * self._decay)
        for parameter, gradient, mean, square in zip(
            self._parameters, gradients, self._means, self._squares, strict=True
        ):
            flat = parameter.reshape(-1, copy=False)
            adam_step(flat, gradient.ravel(), mean, square, unbiased, kept)


class Muon:
    """Jordan and others' momentum for weight matrices, which steps equally in every direction.

    It is for layers that are normalised afterwards: their scale has no effect, so each filter
    is kept at about length 1, and the rate is the share by which a step turns it.
    """

    def __init__(self, parameters: Sequence[np.ndarray], momentum: float = 0.85) -> None:
        self._parameters, self._momentum = parameters, momentum
        self._velocities = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: Sequence[np.ndarray], rate: float) -> None:
        for parameter, gradient, velocity in zip(
            self._parameters, gradients, self._velocities, strict=True
        ):
            filters = parameter.shape[-1]
            velocity *= self._momentum
            velocity += gradient
            ahead = (gradient + self._momentum * velocity).reshape(-1, filters)
            parameter *= filters**0.5 / np.linalg.norm(parameter)
            parameter -= rate * orthogonalised(ahead).reshape(parameter.shape)


def orthogonalised(matrix: np.ndarray) -> np.ndarray:
    """The matrix with its singular values brought near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] < matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    x = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = x.T @ x
        x = a * x + x @ (b * gram + c * (gram @ gram))
    return x
