"""Each of our algorithms and steps beside its peers."""

import math
from dataclasses import replace

import numpy as np
from sklearn import (
    cluster,
    decomposition,
    discriminant_analysis,
    linear_model,
    mixture,
    naive_bayes,
    neighbors,
    neural_network,
    svm,
)
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from digitpad.algorithms.registry import make_algorithm
from tests.benchmarks.race import (
    Fitted,
    Race,
    absolute_error,
    accuracy,
    distance_to_medoids,
    edge_features,
    flat,
    lda_accuracy,
    matched_accuracy,
    our_classifier,
    our_clusterer,
    our_spectral,
    our_step,
    residual,
    squared_error,
    variance_kept,
)
from tests.benchmarks.step_peers import opencv_centre, opencv_deskew, scikit_binarise, scikit_hog
from tests.benchmarks.torch_peers import sparse_loss, torch_autoencoder, torch_cnn, torch_mlp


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
    x = decomposition.PCA(60, svd_solver="covariance_eigh").fit_transform(edge_features(data))
    spectral = cluster.SpectralClustering(
        10,
        affinity="nearest_neighbors",
        eigen_solver="lobpcg",
        assign_labels="cluster_qr",
        random_state=seed,
    )
    return Fitted(None, spectral.fit_predict(x))


def scikit_mlp(seed, samples):
    """The same layers, batches and passes as ours."""
    epochs = max(10, math.ceil(120 * 256 / samples))
    return neural_network.MLPClassifier(
        (128,),
        batch_size=min(256, samples),
        learning_rate_init=0.003,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=seed,
    )


def classifier_race(text, **peers):
    sides = {label.replace("_", " "): classifier(make) for label, make in peers.items()}
    return Race(our_classifier(text), sides, accuracy)


def step_race(text, label, peer, differs):
    return Race(our_step(text), {label: peer}, lda_accuracy, differs=f"It learns nothing{differs}.")


RACES = {
    "kmeans": Race(
        our_clusterer("kmeans:init=random,restarts=0"),
        {
            "faiss": faiss_kmeans,
            **{
                f"KMeans {method}": clusterer(
                    lambda seed, method=method: cluster.KMeans(
                        10, init="random", n_init=1, algorithm=method, random_state=seed
                    )
                )
                for method in ("lloyd", "elkan")
            },
        },
        squared_error,
    ),
    "kmedians": Race(
        our_clusterer("kmedians:init=random,restarts=0"),
        {"plain numpy": plain_kmedians},
        absolute_error,
        20_000,
        differs="The peer is a few lines of our own, not a library.",
    ),
    "kmedoids": Race(
        our_clusterer("kmedoids"),
        {method: peer_kmedoids(method) for method in ("alternating", "fasterpam")},
        distance_to_medoids,
        20_000,
        differs="We try a shortlist of medoids, with restarts; the peer measures every pair.",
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
        differs="Our covariances are of rank 4 plus noise; the peer's are diagonal.",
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
        our_spectral,
        {"SpectralClustering": scikit_spectral},
        matched_accuracy,
        differs="From the same features, we find neighbours approximately and make three cuts.",
        beforehand=edge_features,
    ),
    "pca": Race(
        our_step("pca:50:samples=all"),
        {"PCA": transformer(lambda _: decomposition.PCA(50, svd_solver="covariance_eigh"))},
        variance_kept,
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
        "lasso:strength=1",
        saga=lambda seed, _: linear_model.LogisticRegression(
            l1_ratio=1, solver="saga", tol=0.01, random_state=seed
        ),
    ),
    "svm": classifier_race("svm", SVC=lambda *_: svm.SVC(C=10, cache_size=1000)),
    "linear-svm": classifier_race("linear-svm", LinearSVC=lambda *_: svm.LinearSVC(C=0.1)),
    "knn": replace(
        classifier_race("knn", KNeighborsClassifier=lambda *_: neighbors.KNeighborsClassifier()),
        with_predicting=True,
    ),
    "mlp": Race(
        our_classifier("mlp"),
        {"MLPClassifier": classifier(scikit_mlp), "PyTorch": torch_mlp},
        accuracy,
    ),
    "cnn": Race(our_classifier("cnn"), {"PyTorch": torch_cnn}, accuracy, goal=1.1),
    "autoencoder": Race(
        our_step("autoencoder:200"), {"PyTorch": torch_autoencoder}, sparse_loss, 5000
    ),
    "binarise": step_race("binarise", "binarize", scikit_binarise, ""),
    "centre": step_race("centre", "OpenCV", opencv_centre, ", and the peer may lose ink"),
    "deskew": step_race("deskew", "OpenCV", opencv_deskew, ""),
    "gradients": step_race("gradients", "scikit-image hog", scikit_hog, "; the features differ"),
}
