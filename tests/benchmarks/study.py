"""Time the full roeger-frezza study beside the same grid in scikit-learn, on every core.

python -m tests.benchmarks.study

Ours includes k-medians and fuzzy k-means, which scikit-learn lacks, and writing the report.
"""

import subprocess
import sys
import tempfile
import time
import warnings

import numpy as np
from joblib import Parallel, delayed
from sklearn import cluster, decomposition, discriminant_analysis, linear_model, mixture, svm
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.neural_network import MLPClassifier

import digitpad
from tests.reference import reference

CLUSTERERS = {
    "k-means": lambda seed: cluster.KMeans(10, init="random", n_init=1, random_state=seed),
    "EM, random start": lambda seed: mixture.GaussianMixture(
        10,
        covariance_type="diag",
        init_params="random_from_data",
        reg_covar=1e-2,
        random_state=seed,
    ),
    "EM from k-means": lambda seed: mixture.GaussianMixture(
        10, covariance_type="diag", reg_covar=1e-2, random_state=seed
    ),
    "NMF": lambda seed: decomposition.NMF(10, init="random", solver="mu", random_state=seed),
}
CLASSIFIERS = {
    "LDA": discriminant_analysis.LinearDiscriminantAnalysis("lsqr", 0.1),
    "Softmax, no penalty": linear_model.LogisticRegression(C=np.inf),
    "Lasso": linear_model.LogisticRegression(l1_ratio=1, solver="saga", tol=0.01),
    "Naive Bayes": BernoulliNB(),
    "SVM": svm.SVC(C=10),
    "Neural network": MLPClassifier(early_stopping=True),
    "Softmax, L2 penalty": linear_model.LogisticRegression(),
    "SVM, linear kernel": svm.SVC(kernel="linear"),
}


def scikit_learn_grid(data):
    x = data.images.reshape(len(data), -1)
    Parallel(-1)(delayed(make(seed).fit)(x) for make in CLUSTERERS.values() for seed in range(10))
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=20, random_state=0)
    for name, estimator in CLASSIFIERS.items():
        started = time.perf_counter()
        error = 1 - cross_val_score(estimator, x, data.labels, cv=folds, n_jobs=-1).mean()
        print(f"  {name}: error {error:.4f}, {time.perf_counter() - started:.1f} s", flush=True)


def main():
    warnings.simplefilter("ignore")
    semeion = reference("semeion.data")
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since our pool and joblib's share a name for their bookkeeping.
        study = ["study", "roeger-frezza", "--data", semeion, "--out", folder]
        subprocess.run([sys.executable, "-m", "digitpad", *study], check=True, capture_output=True)
    ours = time.perf_counter() - started
    print(f"digitpad: {ours:.1f} s", flush=True)
    scikit_learn_grid(digitpad.load_dataset(semeion))
    peer = time.perf_counter() - started - ours
    print(f"scikit-learn: {peer:.1f} s; ours takes {ours / peer:.2f} of that")


if __name__ == "__main__":
    main()
