"""`digitpad read` on long batches, as ratios from one run: python -m tests.benchmarks.batches

It takes under two minutes on a quiet machine with two cores, and needs no reference data.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from digitpad.core.folders import bundled
from digitpad.ink.pictures import Picture
from tests.reading.written import picture

SHEETS, PAGES = 60, 500
SAMPLE = bundled("resources/samples/form")


def started(*words):
    command = [sys.executable, "-m", "digitpad", "read", "--json", *map(str, words)]
    output = tempfile.TemporaryFile()  # noqa: SIM115
    return psutil.Popen(command, stdout=output), output


def measured(*commands):
    """Seconds for all at once, the first one's output, and its largest process in megabytes."""
    start, running, peak = time.perf_counter(), [started(*each) for each in commands], 0
    while any(process.poll() is None for process, _ in running):
        with suppress(psutil.Error):
            peak = max(peak, running[0][0].memory_info().rss)
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    assert not any(process.returncode for process, _ in running)
    running[0][1].seek(0)
    return seconds, running[0][1].read(), peak / 1e6


def stack_of(pages, count, path):
    first, *rest = (pages[at % len(pages)].copy() for at in range(count))
    first.save(path, save_all=True, append_images=rest)
    return path


def main(folder):
    scans = [Picture(SAMPLE / "sheets" / "1-scans.pdf", page=at).image() for at in range(3)]
    form = "--form", SAMPLE / "form.json"
    one, other = ((stack_of(scans, SHEETS, folder / f"{name}.pdf"), *form) for name in "ab")
    small = stack_of(scans, 2, folder / "small.pdf"), *form
    measured(small)
    alone, rows, _ = measured((*one, "--jobs", 1))
    shared, same_rows, _ = measured(one)
    both, _, _ = measured(one, other)
    print(f"{SHEETS} sheets on one core: {alone:.1f} s")
    print(f"on every core: {alone / shared:.2f} times as fast; the same rows: {rows == same_rows}")
    print(f"two batches at once: {both / alone:.2f} times the time of one on one core")
    ratio = measured(small)[0] / measured((*small, "--jobs", 1))[0]
    print(f"two sheets, by default: {ratio:.2f} times the time with --jobs 1")

    numbers = [picture(text).convert("L") for text in ("61805", "792", "712789")]
    short, long = (stack_of(numbers, n, folder / f"{n}.pdf") for n in (PAGES // 10, PAGES))
    peaks = [measured((each, "--jobs", 1))[2] for each in (short, long)]
    print(f"memory for {PAGES // 10} and {PAGES} pages: {peaks[0]:.0f} and {peaks[1]:.0f} MB")
    waits = []
    for path in stack_of(numbers, 1, folder / "1.pdf"), long:
        command = [sys.executable, "-m", "digitpad", "read", "--jobs", "1", path]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            waits.append(time.perf_counter() - start)
            process.kill()
    print(f"the first of 1 and of {PAGES} pages: after {waits[0]:.2f} and {waits[1]:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ.setdefault("DIGITPAD_HOME", name)
        main(Path(name))
