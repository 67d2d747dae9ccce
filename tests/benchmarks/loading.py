"""Loading a CSV of MNIST, beside pandas.read_csv: `python -m tests.benchmarks.loading`.

Each load runs in a fresh process, after its imports. With --large it also loads ten copies of the
rows, which takes 1.1 GB of disk and 2.5 GB of memory.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import digitpad

LOADERS = {
    "digitpad": ("import digitpad, digitpad.data.reading", "digitpad.load_dataset(path)"),
    "pandas": ("import pandas", "pandas.read_csv(path)"),
}
MEASURED = """
import sys, threading, time, psutil
{imports}
path, memory = sys.argv[1], psutil.Process().memory_info
before = peak = memory().rss
def follow():
    global peak
    while True:
        peak = max(peak, memory().rss)
        time.sleep(0.02)
threading.Thread(target=follow, daemon=True).start()
cpu, clock = time.process_time(), time.perf_counter()
loaded = {load}
cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
print([clock, cpu, (max(peak, memory().rss) - before) / 1e6])
"""


def measure(loader, path, repeats):
    """The least seconds by the clock and of CPU, and the most megabytes that loading added."""
    imports, load = LOADERS[loader]
    command = [sys.executable, "-c", MEASURED.format(imports=imports, load=load), str(path)]
    runs = np.array([json.loads(subprocess.check_output(command)) for _ in range(repeats)])
    return np.array([*runs[:, :2].min(axis=0), runs[:, 2].max()])


def report(title, ours, other, name):
    print(f"{title}, against {name}")
    for unit, own, theirs in zip(("seconds", "CPU seconds", "MB"), ours, other, strict=True):
        print(f"  {unit:12}{own:9.2f}{theirs:9.2f}   ratio {own / theirs:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also 600,000 rows")
    parser.add_argument("--decimals", action="store_true", help="also pixels written from 0 to 1")
    parser.add_argument("--repeats", type=int, default=3)
    asked = parser.parse_args()
    data = digitpad.load_dataset("mnist")
    with tempfile.TemporaryDirectory() as folder:
        path, other = Path(folder, "mnist.csv"), Path(folder, "other.csv")
        digitpad.export_dataset(data, path)
        ours, theirs = (measure(loader, path, asked.repeats) for loader in LOADERS)
        report("60,000 rows", ours, theirs, "pandas")
        if asked.decimals:
            spelled = {str(level): f"{level / 255:.4g}" for level in range(256)}
            with path.open() as rows, other.open("w") as file:
                file.write(next(rows))
                for label, *cells in (row.rstrip().split(",") for row in rows):
                    print(label, ",".join(map(spelled.get, cells)), sep=",", file=file)
            report("As decimals", *(measure(each, other, 1) for each in LOADERS), "pandas")
        if asked.large:
            with path.open("rb") as rows, other.open("wb") as file:
                file.write(header := rows.readline())
                for _ in range(10):
                    rows.seek(len(header))
                    shutil.copyfileobj(rows, file)
            report("600,000 rows", measure("digitpad", other, 1), ours, "60,000 rows")


if __name__ == "__main__":
    main()
