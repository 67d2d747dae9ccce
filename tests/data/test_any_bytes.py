"""Whatever a file holds, it gives a result or one of our own errors."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from digitpad import DigitpadError, load_dataset
from digitpad.core.errors import BadFile
from digitpad.data import imports, lessons
from digitpad.lab.views.outcome import cluster_means, learned_pictures
from digitpad.model.model import Model
from tests.data import saving

FIXTURES = Path(__file__).parents[1] / "fixtures"
X, Y = saving.digits("optdigits", 12)
WHOLE = {
    "table": saving.table(Y, X, header=["label", *saving.headings(X)]).encode(),
    "bare table": saving.table(range(12), X / 16, Y, delimiter=";").encode(),
    "one-hot": saving.table(X, np.eye(10, dtype=int)[Y], delimiter=" ").encode(),
    "gzip": saving.gzipped(saving.table(Y, X)),
    "idx": saving.idx(X),
    "npz": saving.npz(x_train=X, y_train=Y),
    "zip": saving.zipped(saving.pictures(X[:3], Y[:3])),
    "unipen": saving.unipen(saving.DRAWINGS).encode(),
    "json": saving.json_lines(saving.DRAWINGS).encode(),
    "nothing": b"",
}
TOKENS = [b",", b";", b"\n", b'"', b" ", b"-", b".", b"nan", b"1e99", b"9" * 30, b"\xff" * 4, b"[]"]
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
pytestmark = pytest.mark.filterwarnings("error")


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, min(len(content), draw(st.sampled_from([24, 10**6])))))
        new = draw(st.binary(max_size=12) | st.sampled_from(TOKENS))
        cut = draw(st.sampled_from([0, 1, len(new), len(new), len(content)]))
        content = content[:start] + new + content[start + cut :]
    return content


def assert_usable(data):
    assert data.images.dtype == np.float32 and data.images.shape[1:] == data.framing.shape
    assert 0 <= data.images.min() <= data.images.max() <= 1
    assert data.labels is None or data.labels.shape == (len(data),)
    assert np.isfinite(data.framing.strokes([np.array([[0.0, 0], [3, 9]])]).grid).all()


@pytest.mark.parametrize("kind", WHOLE)
@reusing_files
@given(draws=st.data())
def test_datasets(tmp_path, kind, draws):
    path = saving.write(tmp_path, {"file": draws.draw(damaged(WHOLE[kind]))})
    with suppress(DigitpadError):
        assert_usable(load_dataset(path))


@reusing_files
@given(
    st.sampled_from(["u1", "i8", "f2", "f8", "?", "c8", "U2", "S1", "M8[s]"]),
    st.lists(st.sampled_from([0, 1, 3, 4, 9]), max_size=4),
    st.sampled_from([(), (0,), (3,), (4,), (4, 1), (4, 3), (4, 0), (9, 2, 2)]),
    st.sampled_from([0, 1, -1, 100]),
)
def test_arrays_of_any_shape(tmp_path, kind, shape, label_shape, value):
    arrays = {"x": np.full(shape, value).astype(kind), "y": np.ones(label_shape, int).astype(kind)}
    with suppress(DigitpadError):
        assert_usable(load_dataset(saving.write(tmp_path, {"a.npz": saving.npz(**arrays)})))


@reusing_files
@given(damaged((Path(__file__).parent / "fixtures" / "lesson-format-1.json").read_bytes()))
def test_lessons(home, content):
    saving.write(home, {"lessons/1.json": content})
    lessons._known.clear()
    found, errors = lessons.stored_lessons()
    assert len(found) + len(errors) == 1 and all(each.grid.shape == (16, 16) for each in found)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list) and "$array" not in value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@st.composite
def inconsistent(draw, path):
    """A sound zip in which one array or one value of the header is wrong."""
    with np.load(path) as npz:
        arrays = dict(npz)
    header = json.loads(arrays.pop("header").tobytes())
    if draw(st.booleans()):
        key = draw(st.sampled_from(sorted(arrays)))
        array = np.atleast_1d(arrays[key])
        wrong = [array[:-1], array[..., :1], array[None], array.astype(str), np.array(0)]
        arrays[key] = draw(st.sampled_from([*wrong, np.full(array.shape, np.nan)]))
    else:
        *parents, last = draw(st.sampled_from(list(places(header))[1:]))
        holder = header
        for key in parents:
            holder = holder[key]
        holder[last] = draw(st.sampled_from([None, -1, 0, 1e12, 10**9, np.nan, "a", [], {}, [1]]))
    return saving.npz(header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def spoilt(name):
    return inconsistent(FIXTURES / name) | damaged((FIXTURES / name).read_bytes())


@pytest.mark.parametrize("name", ["classifier-format-1.npz", "clusterer-format-1.npz"])
@settings(reusing_files, max_examples=2 * settings().max_examples)
@given(draws=st.data())
def test_a_model_that_opens_works(tmp_path, name, draws):
    try:
        model = Model.load(saving.write(tmp_path, {name: draws.draw(spoilt(name))}))
    except BadFile:
        return
    assert np.isfinite(model.probabilities(X)).all()
    assert len(model.predict(X)) == len(X) and model.framing.strokes([np.eye(2)]).grid.any()
    learned_pictures(model)
    for frame in model.results.frames:
        cluster_means(frame, model)


@reusing_files
@given(content=spoilt("dataset-format-1.npz"))
def test_imported_datasets(home, content):
    saving.write(home, {"datasets/a.npz": content})
    imports.load.cache_clear()
    found, errors = imports.stored_imports()
    assert len(found) + len(errors) == 1
    for each in found:
        with suppress(BadFile):
            assert_usable(load_dataset(each.name))
