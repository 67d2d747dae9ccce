"""Each of our algorithms and steps beside its peers.

A side is a function of (data, seed) that fits, and returns its function from images to answers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit
from sklearn import (
    cluster,
    decomposition,
    discriminant_analysis,
    linear_model,
    mixture,
    multiclass,
    naive_bayes,
    neural_network,
    svm,
)
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

import digitpad
from digitpad.algorithms.registry import make_algorithm
from digitpad.features.chain import Preparation, parse_steps
from digitpad.lab.metrics import agreement, count_table, sse
from digitpad.lab.training import fit, planned_steps


@dataclass
class Fitted:
    predict: Callable | None  # None: it cannot take new samples
    found: object = None  # what the row's measure of quality needs


@dataclass
class Race:
    ours: Callable
    peers: dict[str, Callable]
    quality: Callable  # of (fitted, data); its name is printed
    most_samples: int | None = None  # where a peer cannot take more


def flat(images):
    return images.reshape(len(images), -1)


def accuracy(fitted, data):
    return np.mean(fitted.predict(data.test.images) == data.test.labels)


def squared_error(fitted, data):
    return sse(data.images, fitted.found, None)


def absolute_error(fitted, data):
    groups = (flat(data.images)[fitted.found == each] for each in np.unique(fitted.found))
    return sum(np.abs(x - np.median(x, axis=0)).sum(dtype=float) for x in groups)


def distance_to_medoids(fitted, data):
    groups = (flat(data.images)[fitted.found == each] for each in np.unique(fitted.found))
    return sum(pairwise_distances(x).sum(axis=0, dtype=float).min() for x in groups)


def matched_accuracy(fitted, data):
    table = count_table(fitted.found, data.labels, (fitted.found.max() + 1, 10))
    return agreement(table)["matched_accuracy"]


def residual(fitted, data):
    """Of up to 2,000 samples, rebuilt from the parts with the best non-negative weights."""
    basis, triangle = np.linalg.qr(fitted.found.T.astype(float))
    x = flat(data.images[:2000]).astype(float)
    weights = np.array([nnls(triangle, row)[0] for row in x @ basis])
    return np.square(x - weights @ fitted.found).sum()


def variance_kept(fitted, data):
    images = data.images[:10_000]
    return fitted.predict(images).var(axis=0, dtype=float).sum() / images.var(0, dtype=float).sum()


def our_classifier(name):
    return lambda data, seed: Fitted(digitpad.train(name, data, seed=seed, calibrate=False).predict)


def our_clusterer(text, found=lambda model, clustering: clustering.assignment):
    def side(data, seed):
        algorithm = make_algorithm(text)
        model, clustering = fit(algorithm, planned_steps(algorithm, None, data), data, seed)
        return Fitted(model.predict, found(model, clustering))

    return side


def our_step(text):
    def side(data, seed):
        preparation, _ = Preparation.fit(
            parse_steps(text), data.images, np.random.default_rng(seed)
        )
        return Fitted(preparation.apply, preparation.learned[-1])

    return side


def classifier(make):
    def side(data, seed):
        estimator = make(seed, len(data)).fit(flat(data.images), data.labels)
        return Fitted(lambda images: estimator.predict(flat(images)))

    return side


def clusterer(make):
    def side(data, seed):
        estimator = make(seed)
        assignment = estimator.fit_predict(flat(data.images))
        return Fitted(lambda images: estimator.predict(flat(images)), assignment)

    return side


def transformer(make):
    def side(data, seed):
        estimator = make(seed)
        estimator.fit_transform(flat(data.images))
        return Fitted(lambda images: estimator.transform(flat(images)), estimator.components_)

    return side


def nearest(centres, metric="euclidean"):
    return lambda images: pairwise_distances_argmin(flat(images), centres, metric=metric)


def faiss_kmeans(data, seed):
    import faiss

    x = flat(data.images)
    # Left alone, it would cluster a sample of 2,560 and call that the answer.
    kmeans = faiss.Kmeans(
        x.shape[1], 10, seed=seed, max_points_per_centroid=len(x), min_points_per_centroid=1
    )
    kmeans.train(x)
    return Fitted(lambda images: kmeans.assign(flat(images))[1], kmeans.assign(x)[1])


def plain_kmedians(data, seed):
    x, assignment = flat(data.images), None
    centres = x[np.random.default_rng(seed).choice(len(x), 10, replace=False)]

    def assign(images):
        return np.argmin([np.abs(flat(images) - each).sum(axis=1) for each in centres], axis=0)

    while not np.array_equal(assignment, assignment := assign(x)):
        for each in np.unique(assignment):
            centres[each] = np.median(x[assignment == each], axis=0)
    return Fitted(assign, assignment)


def peer_kmedoids(method):
    def side(data, seed):
        import kmedoids

        x = flat(data.images)
        result = getattr(kmedoids, method)(pairwise_distances(x), 10, random_state=seed)
        return Fitted(nearest(x[result.medoids]), result.labels.astype(int))

    return side


def scikit_fuzzy(data, seed):
    from skfuzzy.cluster import cmeans, cmeans_predict

    m = make_algorithm("fuzzy-kmeans").m
    centres, memberships, *_ = cmeans(flat(data.images).T, 10, m, 0.005, 100, seed=seed)
    return Fitted(
        lambda images: cmeans_predict(flat(images).T, centres, m, 0.005, 1)[0].argmax(axis=0),
        memberships.argmax(axis=0),
    )


def scikit_spectral(data, seed):
    features = our_step("deskew,gradients")(data.take(slice(1)), seed).predict(data.images)
    x = decomposition.PCA(60, svd_solver="covariance_eigh").fit_transform(features)
    spectral = cluster.SpectralClustering(
        10,
        affinity="nearest_neighbors",
        eigen_solver="lobpcg",
        assign_labels="cluster_qr",
        random_state=seed,
    )
    return Fitted(None, spectral.fit_predict(x))


def autoencoder_loss(x, hidden, output, weights):
    """Ng's objective, in operations that numpy and PyTorch share."""
    active = hidden.mean(0)
    log = np.log if isinstance(x, np.ndarray) else type(x).log
    divergence = 0.1 * log(0.1 / active) + 0.9 * log(0.9 / (1 - active))
    decay = sum((each**2).sum() for each in weights)
    return ((output - x) ** 2).sum() / (2 * len(x)) + 1.5e-3 * decay + 3 * divergence.sum()


def sparse_loss(fitted, data):
    x, hidden = flat(data.images), fitted.predict(data.images)
    output = expit(hidden @ fitted.found["decoder"] + fitted.found["output_bias"])
    return autoencoder_loss(
        x, hidden, output, [fitted.found[key] for key in ("encoder", "decoder")]
    )


def torch_autoencoder(data, seed):
    import torch

    torch.manual_seed(seed)
    x = torch.tensor(flat(data.images))
    encoder, decoder = torch.nn.Linear(x.shape[1], 200), torch.nn.Linear(200, x.shape[1])
    parameters = [*encoder.parameters(), *decoder.parameters()]
    optimiser = torch.optim.LBFGS(
        parameters, max_iter=200, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss():
        optimiser.zero_grad()
        hidden = encoder(x).sigmoid()
        weights = encoder.weight, decoder.weight
        value = autoencoder_loss(x, hidden, decoder(hidden).sigmoid(), weights)
        value.backward()
        return value

    optimiser.step(loss)
    found = {"encoder": encoder.weight, "decoder": decoder.weight.T, "output_bias": decoder.bias}
    return Fitted(
        lambda images: encoder(torch.from_numpy(flat(images))).sigmoid().detach().numpy(),
        {name: value.detach().numpy() for name, value in found.items()},
    )


def skglm_lasso(seed, samples):
    from skglm import SparseLogisticRegression

    return multiclass.OneVsRestClassifier(SparseLogisticRegression(alpha=1 / samples, tol=1e-3))


def classifier_race(name, **peers):
    sides = {label: classifier(make) for label, make in peers.items()}
    return Race(our_classifier(name), sides, accuracy)


RACES = {
    "kmeans": Race(
        our_clusterer("kmeans:restarts=0"),
        {
            "KMeans": clusterer(lambda seed: cluster.KMeans(10, random_state=seed)),
            "KMeans elkan": clusterer(
                lambda seed: cluster.KMeans(10, algorithm="elkan", random_state=seed)
            ),
            "faiss": faiss_kmeans,
        },
        squared_error,
    ),
    "kmedians": Race(
        our_clusterer("kmedians:restarts=0"),
        {"plain numpy": plain_kmedians},
        absolute_error,
        20_000,
    ),
    "kmedoids": Race(
        our_clusterer("kmedoids"),
        {method: peer_kmedoids(method) for method in ("alternating", "fasterpam")},
        distance_to_medoids,
        20_000,
    ),
    "fuzzy-kmeans": Race(
        our_clusterer("fuzzy-kmeans"), {"scikit-fuzzy": scikit_fuzzy}, squared_error
    ),
    "em": Race(
        our_clusterer("em"),
        {
            "GaussianMixture diag": clusterer(
                lambda seed: mixture.GaussianMixture(
                    10, covariance_type="diag", reg_covar=1e-2, random_state=seed
                )
            )
        },
        matched_accuracy,
    ),
    "nmf": Race(
        our_clusterer("nmf", lambda model, _: model.algorithm.pictures(model.learned)[0].rows),
        {
            f"NMF {solver}": transformer(
                lambda seed, solver=solver: decomposition.NMF(
                    10, init="random", solver=solver, random_state=seed
                )
            )
            for solver in ("mu", "cd")
        },
        residual,
    ),
    "spectral": Race(
        our_clusterer("spectral"), {"SpectralClustering": scikit_spectral}, matched_accuracy
    ),
    "pca": Race(
        our_step("pca:50"),
        {"PCA": transformer(lambda _: decomposition.PCA(50, svd_solver="covariance_eigh"))},
        variance_kept,
    ),
    "autoencoder": Race(
        our_step("autoencoder:200"), {"PyTorch": torch_autoencoder}, sparse_loss, 5000
    ),
    "naive-bayes": classifier_race(
        "naive-bayes", BernoulliNB=lambda *_: naive_bayes.BernoulliNB(binarize=0.5)
    ),
    "lda": classifier_race(
        "lda", LDA=lambda *_: discriminant_analysis.LinearDiscriminantAnalysis("lsqr", 0.1)
    ),
    "softmax": classifier_race(
        "softmax",
        lbfgs=lambda *_: linear_model.LogisticRegression(),
        newton_cg=lambda *_: linear_model.LogisticRegression(solver="newton-cg"),
    ),
    "lasso": classifier_race(
        "lasso",
        saga=lambda seed, _: linear_model.LogisticRegression(
            l1_ratio=1, solver="saga", tol=0.01, random_state=seed
        ),
        skglm=skglm_lasso,
    ),
    "svm": classifier_race("svm", SVC=lambda *_: svm.SVC(C=10, cache_size=1000)),
    "linear-svm": classifier_race("linear-svm", LinearSVC=lambda *_: svm.LinearSVC(C=0.1)),
    "mlp": classifier_race(
        "mlp",
        MLPClassifier=lambda seed, _: neural_network.MLPClassifier(
            early_stopping=True, random_state=seed
        ),
    ),
}
