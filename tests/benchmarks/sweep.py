"""Seconds for a sweep of five values on 2,000 digits: python -m tests.benchmarks.sweep"""

import time

import digitpad

SWEEPS = [
    ("naive-bayes", {"smoothing": [0.01, 0.1, 1, 10, 100]}),
    ("lda", {"pca": [5, 10, 20, 40, 80]}),
    ("knn", {"neighbours": [1, 3, 9, 27, 81]}),
    ("softmax", {"samples": [100, 200, 400, 800, 1600]}),
    ("svm", {"cost": [0.1, 1, 10, 100, 1000]}),
    ("kmeans", {"clusters": [2, 5, 10, 20, 40]}),
]


def main():
    data = digitpad.load_dataset("mnist16").limited(2000)
    print("| Sweep | Seconds | Processor seconds |")
    for name, over in SWEEPS:
        digitpad.sweep(name, data, over=over, limit=200, folds=2)  # loads its code
        wall, processor = time.perf_counter(), time.process_time()
        digitpad.sweep(name, data, over=over)
        took = f"{time.perf_counter() - wall:.2f} | {time.process_time() - processor:.2f}"
        print(f"| `{name}` over `{next(iter(over))}` | {took} |")


if __name__ == "__main__":
    main()
