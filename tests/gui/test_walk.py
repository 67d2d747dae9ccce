from tests.gui.walk import Walk


def test_a_short_random_walk_raises_nothing(window, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    walk = Walk(window, folder, seed=0)
    walk.take(120)
    if walk.faults:
        raise walk.faults[0]
    assert not window.state.jobs.running
