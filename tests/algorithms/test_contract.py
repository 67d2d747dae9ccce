"""Every algorithm and step passes the contract suite. A new one is picked up with no edit here."""

from functools import cache

import pytest

from digitpad.algorithms.registry import algorithm_types
from digitpad.features.chain import step_types
from digitpad.lab.conformance import Subject, checks_of

KINDS = algorithm_types() | step_types()
SMALL = {
    "spiking": {"neurons": 40},
    "pca": {"components": 10},
    "autoencoder": {"hidden": 10},
}


@cache
def subject(name):
    return Subject(KINDS[name], SMALL.get(name, {}))


@pytest.mark.parametrize(
    ("name", "check"), [(name, check) for name, kind in KINDS.items() for check in checks_of(kind)]
)
def test_the_contract(name, check):
    check(subject(name))
