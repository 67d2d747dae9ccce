import numpy as np
import pytest

from digitpad.algorithms.registry import make_algorithm
from digitpad.core.errors import BadData
from digitpad.data.catalogue import load_dataset
from digitpad.lab.training.runs import Run, run_training
from digitpad.lab.views import survey as cluster_members
from digitpad.lab.views.clusters import dot_map, finding, member_pictures, model_names, tally
from digitpad.lab.views.survey import survey


def trained(text, data="optdigits", limit=300):
    return run_training(Run(make_algorithm(text), data, limit))


@pytest.mark.parametrize(
    ("names", "classes", "sentence"),
    [
        ("012", range(3), "Every digit has a cluster."),
        ("ba", "ab", "Every label has a cluster."),
        ("01?", range(3), "No cluster found the 2."),
        ("011", range(3), "No cluster found the 2. The 1 has more than one."),
        ("0011", range(4), "No cluster found the 2 or the 3. The 0 and the 1 have more than one."),
        ("00111", range(3), "No cluster found the 2."),
        ("0", range(20), "No cluster found the 1, the 2, the 3 or 16 others."),
    ],
)
def test_the_finding_names_what_was_missed(names, classes, sentence):
    assert finding(list(names), np.array(list(classes))) == sentence


def test_a_first_look_comes_before_the_survey_of_every_sample(monkeypatch):
    monkeypatch.setattr(cluster_members, "LANDMARKS", 100)
    model, news = trained("kmeans"), []
    found = survey(model, news.append)
    (first,) = [each.partial for each in news if each.partial]
    assert (len(first.data), first.total, len(found.data)) == (100, 300, 300)
    assert found.places.shape == (300, 2)
    np.testing.assert_array_equal(found.frame.table, model.results.frames[-1].table)


def test_members_run_from_the_nearest_to_the_mean_to_the_furthest():
    found = survey(trained("kmeans"))
    members = found.members(np.array([3]))
    images = found.data.images[members]
    distances = ((images - images.mean(axis=0)) ** 2).sum(axis=(1, 2))
    assert sorted(members) == np.flatnonzero(found.assignment == 3).tolist()
    assert (np.diff(distances) > -0.03).all()  # the mean image is kept in bytes
    label = found.data.labels[members[0]]
    assert len(found.members(np.array([3]), label)) == found.frame.table[3, label]


def test_soft_members_run_from_the_surest_and_show_their_memberships():
    found = survey(trained("fuzzy-kmeans:m=1.2"))
    captions = member_pictures(found, found.members(np.array([0])), "").captions
    shares = [int(caption.rstrip("%")) for caption in captions]
    assert shares == sorted(shares, reverse=True) and shares[0] > shares[-1]


def test_many_clusters_are_counted_and_coloured_by_their_names():
    model = trained("kmeans:clusters=60,restarts=0")
    names, found = model_names(model), survey(model)
    counted = tally(model.results.frames[-1], names)
    assert counted.rows[7] == f"{names.count('7')} named 7"
    assert counted.counts[7, 7] == len(found.members(counted.clusters[7], 7))
    assert counted.counts.sum() == 300
    assert list(dot_map(found, names, "cluster").names) == list("0123456789")


def test_a_dataset_that_has_changed_is_not_surveyed(tmp_path):
    path, images = tmp_path / "digits.npz", load_dataset("optdigits").images
    np.savez(path, x_train=images[:60])
    model = trained("kmeans", str(path))
    np.savez(path, x_train=images[60:120])
    with pytest.raises(BadData, match="not as it was"):
        survey(model)
