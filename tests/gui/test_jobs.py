import threading

from digitpad.core import loading
from digitpad.core.progress import Progress
from digitpad.gui import jobs
from digitpad.gui.jobs import Lane
from tests.gui.driving import settle


def test_no_news_is_lost_and_all_of_it_arrives_on_the_gui_thread(window):
    batches, threads = [], set()

    def work(watch):
        for step in range(5000):
            watch(Progress("Counting", 0, step))
        return threading.current_thread()

    def news(batch):
        batches.append(batch)
        threads.add(threading.current_thread())

    workers = []
    window.state.jobs.run(work, workers.append, news)
    settle(window)
    assert [each.objective for batch in batches for each in batch] == list(range(5000))
    assert len(batches) < 500
    assert threads == {threading.main_thread()} != set(workers)


def test_a_lane_keeps_order_and_forgets_what_was_replaced(window):
    lane, heard = Lane(window.state.jobs), []
    for number in range(3):
        lane.add(lambda watch, number=number: number, heard.append)
    settle(window)
    for number in range(3, 6):
        lane.replace(lambda watch, number=number: number, heard.append)
    settle(window)
    assert heard == [0, 1, 2, 5]


def test_a_job_rests_at_its_next_report_and_then_goes_on(window, monkeypatch):
    asked, rests = threading.Event(), []
    monkeypatch.setattr(jobs, "sleep", rests.append)
    job = window.state.jobs.run(lambda watch: asked.wait(60) and watch(Progress("Training", 0)))
    job.rest(60)
    asked.set()
    settle(window)
    assert len(rests) == 1 and 0 < rests[0] <= 60


def test_work_that_is_queued_at_closing_is_still_done(window):
    lane, done = Lane(window.state.jobs), []
    for number in range(3):
        lane.add(lambda watch, number=number: done.append(number))
    window.close()
    assert done == [0, 1, 2]


def test_a_job_is_never_stopped_while_it_loads_compiled_code(window):
    cancelled, reached = threading.Event(), []

    def work(watch):
        cancelled.wait(60)
        for stage in (loading.STAGE, "Training"):
            watch(Progress(stage, 0))
            reached.append(stage)

    window.state.jobs.run(work).cancel()
    cancelled.set()
    settle(window)
    assert reached == [loading.STAGE]
