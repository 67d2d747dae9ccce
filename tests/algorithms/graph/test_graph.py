import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors

from digitpad.algorithms.graph import cuts
from digitpad.algorithms.graph.neighbours import Cells, nearest
from digitpad.core.threads import no_tick


def communities(sizes, leak):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    chances = np.where(groups[:, None] == groups, 0.2, leak)
    links = np.triu(rng.random(chances.shape) < chances, 1)
    return scipy.sparse.csr_array((links | links.T).astype(np.float32)), groups


@given(st.integers(1, 300), st.integers(1, 20), st.integers(1, 12), st.booleans())
def test_the_nearest_points_are_the_nearest(size, width, count, exact):
    rng = np.random.default_rng(size)
    points, queries = (rng.random((n, width), dtype=np.float32) for n in (size, 7))
    rows, squares = nearest(queries, points, count, exact)
    every = scipy.spatial.distance.cdist(queries, points, "sqeuclidean")
    for found in (squares, np.take_along_axis(every, rows, axis=1)):
        np.testing.assert_allclose(
            found, np.sort(every)[:, :count], rtol=0 if exact else 2e-3, atol=1e-5
        )


def test_cells_miss_few_neighbours():
    rng = np.random.default_rng(0)
    points = rng.standard_normal((5000, 6), dtype=np.float32)
    index = Cells.of(points, False, rng, no_tick)
    assert len(index.centres) > 50
    rows = index.search(points[:500], 10, exact=False).rows
    expected = NearestNeighbors(n_neighbors=10).fit(points).kneighbors(points[:500])[1]
    assert (rows[:, :, None] == expected[:, None]).any(axis=2).mean() > 0.97
    np.testing.assert_array_equal(index.search(points[:500], 10, exact=True).rows, expected)


def test_cells_take_points_that_are_all_alike():
    points = np.ones((4100, 3), np.float32)
    cells = Cells.of(points, False, np.random.default_rng(0), no_tick)
    assert (cells.search(points[:5], 10, exact=False).squares == 0).all()


@pytest.mark.parametrize("leak", [0, 0.0002, 0.002])
def test_the_eigenvectors_span_what_lapacks_do(leak):
    links, groups = communities([60, 80, 100, 70], leak)
    degrees = links.sum(axis=1)
    expected = np.linalg.eigh(links.toarray() / np.sqrt(np.outer(degrees, degrees)))[1][:, -4:]
    vectors = cuts.leading_eigenvectors(links, 4, np.random.default_rng(0), no_tick)
    assert scipy.linalg.subspace_angles(vectors, expected).max() < 0.02
    assert len(set(zip(cuts.pieces(vectors), groups, strict=True))) == 4


def test_the_cost_is_the_normalised_cut():
    links, groups = communities([30, 40, 50], 0.02)
    dense = links.toarray()
    expected = sum(
        dense[groups == g][:, groups != g].sum() / dense[groups == g].sum() for g in range(3)
    )
    assert cuts.cost(cuts.between(links, groups, 3)) == pytest.approx(expected)


def test_halves_of_a_community_are_merged_again():
    links, groups = communities([40, 40, 40], 0.01)
    pieces = groups + 3 * (np.arange(120) % 2)
    assert cuts.merged(cuts.between(links, pieces, 6), 3).tolist() == [0, 1, 2, 0, 1, 2]
