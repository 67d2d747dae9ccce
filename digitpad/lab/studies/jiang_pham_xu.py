"""Jiang, Pham and Xu (2015), "Handwritten Digit Recognition via Unsupervised Learning".

The paper's plots survive only as captions, so each sweep is centred on the optimum that it states.
"""

import numpy as np

from digitpad.core.figures import Bars, Cell, Plot, Series, Table
from digitpad.features.binarise import Binarise
from digitpad.features.contract import Layout
from digitpad.ink.centring import centres_of_mass
from digitpad.lab.evaluation.cross_validation import SIGNIFICANT, Outcomes, paired_p_value
from digitpad.lab.studies.bench import Bench, Study
from digitpad.lab.studies.charts import bar_series, bars, level
from digitpad.lab.studies.experiments import Experiment, clustering, testing
from digitpad.lab.studies.findings import Claim, Section, claim_higher, claim_near, mean_and_sd
from digitpad.lab.views.standings import class_errors, p_text
from digitpad.lab.views.sweep import curve

ACCURACY = "cluster_accuracy"
AXIS = "Cluster accuracy (%)"
RANDOM = "kmeans:init=random"
SIGMOID = "mlp:activation=sigmoid,layers=2"


def _kmeans(bench: Bench, prep: str = "", algorithm: str = "kmeans") -> Experiment:
    """The paper's usual run: 2,000 digits, with its restart rule."""
    return clustering(algorithm, bench.scaled(20, 3), prep, bench.samples(2000, 500))


def _encoded(bench: Bench, hidden: int) -> Experiment:
    return clustering(
        "kmeans", bench.scaled(3, 2), f"autoencoder:{hidden}", bench.samples(2000, 500)
    )


def _pca(bench: Bench) -> str:
    return f"pca:{min(80, _most_components(bench))}"


def _most_components(bench: Bench) -> int:
    return min(bench.data.images[0].size, bench.samples(2000, 500))


def _sizes(bench: Bench, full: list[int], quick: list[int]) -> list[int]:
    return sorted({min(size, len(bench.data)) for size in bench.scaled(full, quick)})


def _optimum(stated: str, value: int, points: dict[int, Outcomes]) -> Claim:
    """A stated optimum fails if another value beats it, allowing for how many were tried."""
    best = max(points, key=lambda each: points[each].mean(ACCURACY))
    found = f"The best is {best}, with {mean_and_sd(points[best], ACCURACY)}"
    if value not in points or best == value:
        return Claim(stated, f"{found}.", best == value or None)
    p = paired_p_value(points[best].values(ACCURACY) - points[value].values(ACCURACY))
    p = min(1.0, p * (len(points) - 1))
    found += f"; {value} has {mean_and_sd(points[value], ACCURACY)} ({p_text(p)})."
    return Claim(stated, found, False if p < SIGNIFICANT else None)


def _sweep_plot(title: str, x_label: str, points: dict[int, Outcomes], plain: Outcomes) -> Plot:
    line = curve("k-means after the step", points, ACCURACY)
    series = [line, level("k-means on the pixels", plain, ACCURACY, line)]
    return Plot(title, x_label, AXIS, series, log_x=min(points) * 30 <= max(points))


def pca_dimensions(bench: Bench) -> Section:
    wanted = bench.scaled([10, 20, 40, 60, 80, 100, 200, 400], [10, 40, 80, 200])
    counts = sorted({min(count, _most_components(bench)) for count in wanted})
    points = bench.sweep(_kmeans(bench), "pca", counts)
    plain, reduced = bench.run([_kmeans(bench), _kmeans(bench, _pca(bench))])
    return Section(
        "Figure 1: PCA",
        f"k-means++ with restarts, {len(plain.each)} times, each on a fresh draw of "
        f"{bench.samples(2000, 500):,} digits. The paper's accuracy is the mean of the clusters' "
        "purities. Runs with the same seed share their digits, so the tests are paired.",
        [_sweep_plot("Accuracy against dimensions", "Principal components", points, plain)],
        [
            claim_higher("PCA raises the accuracy.", reduced, plain, ACCURACY),
            _optimum("80 components are best.", 80, points),
        ],
    )


def autoencoder_size(bench: Bench) -> Section:
    sizes = bench.scaled([25, 50, 100, 200, 400, 600, 800], [25, 100])
    points = bench.sweep(_encoded(bench, sizes[0]), "autoencoder", sizes)
    (plain,) = bench.run([_kmeans(bench)])
    return Section(
        "Figure 2: the sparse autoencoder",
        f"k-means on the hidden units' activations, {len(points[25].each)} times for each size.",
        [_sweep_plot("Accuracy against hidden units", "Hidden units", points, plain)],
        [
            _optimum("600 hidden units are best.", 600, points),
            claim_higher(
                "Accuracy is higher with 100 units than with fewer (here 25).",
                points[100],
                points[25],
                ACCURACY,
            ),
        ],
    )


def binarising(bench: Bench) -> Section:
    starts = {
        "first ten, PCA": ("kmeans:init=first", _pca(bench)),
        "lowest cost, PCA": ("kmeans:init=cost", _pca(bench)),
        "k-means++": ("kmeans", ""),
    }
    grey, binary = (
        bench.run_named(
            {
                name: _kmeans(bench, (before + prep).rstrip(","), text)
                for name, (text, prep) in starts.items()
            }
        )
        for before in ("", "binarise:130,")
    )
    levels = bench.scaled([10, 40, 70, 100, 130, 160, 190, 220, 250], [40, 130, 220])
    points = bench.sweep(_kmeans(bench), "binarise", levels)
    series = [bar_series("Grey", grey, ACCURACY), bar_series("Binarised at 130", binary, ACCURACY)]
    return Section(
        "Figure 3: binarising",
        "Two starts that need no random numbers, and one that does; then the threshold itself.",
        [
            Bars("With and without binarising", "Start", AXIS, list(starts), series),
            _sweep_plot(
                "Accuracy against threshold", "Threshold (of 255)", points, grey["k-means++"]
            ),
        ],
        [
            claim_higher(
                "Binarising helps k-means++.", binary["k-means++"], grey["k-means++"], ACCURACY
            ),
            claim_higher(
                "From the lowest-cost start with PCA, grey does better than binarised.",
                grey["lowest cost, PCA"],
                binary["lowest cost, PCA"],
                ACCURACY,
            ),
            _optimum("A threshold of 130 is best.", 130, points),
        ],
    )


def centring(bench: Bench) -> Section:
    images = bench.data.images[: bench.samples(len(bench.data), 5000)]
    shape = bench.data.framing.shape
    middle = tuple(side // 2 for side in shape)
    binary = Binarise().apply({}, images, Layout(images[0].size, shape))
    shares = {
        name: float((np.rint(centres_of_mass(each)) == middle).all(axis=1).mean())
        for name, each in (("grey", images), ("binarised", binary))
    }
    rows: list[list[Cell]] = [[name.capitalize(), share] for name, share in shares.items()]
    preps = {"Binarised": "binarise:130", "Binarised, then centred": "binarise:130,centre"}
    named = bench.run_named({name: _kmeans(bench, prep) for name, prep in preps.items()})
    return Section(
        "The centring check",
        f"The centre of mass of each of {len(images):,} digits, rounded to the nearest pixel.",
        [
            Table("Digits that are centred", ["Pixels", f"At {middle}"], rows, ["", ".3%"]),
            bars("What centring does for k-means", AXIS, named, ACCURACY),
        ],
        [
            Claim(
                f"Every {name} image has its centre at {middle}.",
                f"{share:.3%} do, and {round((1 - share) * len(images)):,} images do not.",
                share == 1,
            )
            for name, share in shares.items()
        ],
    )


def initialisations(bench: Bench) -> Section:
    starts = ("random", "first", "cost", "kmeans++")
    once, restarted = (
        bench.run_named(
            {init: _kmeans(bench, "", f"kmeans:init={init},restarts={restarts}") for init in starts}
        )
        for restarts in (0, 3)
    )
    series = [
        bar_series("One run", once, ACCURACY),
        bar_series("With restarts", restarted, ACCURACY),
    ]
    plus, cost, random = (restarted[init] for init in ("kmeans++", "cost", "random"))
    return Section(
        "Figure 4: initialisations",
        "The paper's restart rule redraws a centre from each cluster and keeps what costs less.",
        [Bars("Accuracy from each start", "Start", AXIS, starts, series)],
        [
            claim_higher("k-means++ beats a random start.", plus, random, ACCURACY),
            claim_higher("The lowest-cost start beats a random one.", cost, random, ACCURACY),
            claim_higher("k-means++ beats the lowest-cost start.", plus, cost, ACCURACY),
        ],
    )


def training_size(bench: Bench) -> Section:
    sizes = _sizes(bench, [500, 1000, 2000, 5000, 10_000, 20_000, 60_000], [500, 1000, 2000])
    series = []
    for name, text in {"Random start": RANDOM, "k-means++": "kmeans"}.items():
        points = bench.sweep(clustering(text, bench.scaled(10, 3), ""), "samples", sizes[:4])
        points |= bench.sweep(clustering(text, 3, ""), "samples", sizes[4:])
        series.append(curve(name, points, ACCURACY))
    return Section(
        "Figure 5: training size",
        "k-means with restarts, on more and more digits. The paper gives no figures for this plot.",
        [Plot("Accuracy against samples", "Training digits", AXIS, series, log_x=True)],
    )


def other_distances(bench: Bench) -> Section:
    named = bench.run_named(
        {
            "k-means": _kmeans(bench),
            "k-medians": _kmeans(bench, "", "kmedians"),
            "k-medoids": _kmeans(bench, "", "kmedoids:swaps=no"),
            "k-means, centre-weighted": _kmeans(bench, "centre-weight"),
        }
    )
    return Section(
        "Other centres and distances",
        "The paper tries k-medians and k-medoids without giving figures, and a metric that "
        "weights pixels by their distance from the centre without giving its weights. Ours are "
        "Gaussian.",
        [bars("Accuracy of the variants", AXIS, named, ACCURACY)],
        [
            claim_higher(
                "The plain metric does better than the centre-weighted one.",
                named["k-means"],
                named["k-means, centre-weighted"],
                ACCURACY,
            )
        ],
    )


def svm_errors(bench: Bench) -> Section:
    sizes = _sizes(bench, [500, 2000, 10_000, 60_000], [500, 2000])
    points = bench.sweep(testing("linear-svm", 3, ""), "samples", sizes)
    largest = points[sizes[-1]]
    errors, _ = largest.class_errors()
    hardest = [str(label) for label in bench.classes[np.argsort(-errors)[:4]]]
    by_size = {f"{size:,} digits": outcomes for size, outcomes in points.items()}
    return Section(
        "Figure 6: the SVM's error on each digit",
        "A linear SVM, one digit against the rest as in liblinear, scored on held-out digits.",
        [class_errors(by_size, bench.classes)],
        [
            claim_near("The SVM is right 90% of the time.", 0.9, largest, "accuracy", 0.03),
            Claim(
                "3, 5 and 8 are the hardest digits.",
                f"The four with the most errors are {', '.join(hardest)}.",
                {"3", "5", "8"} <= set(hardest),
            ),
        ],
    )


def all_methods(bench: Bench) -> Section:
    hidden, most, some = (
        bench.scaled(600, 100),
        bench.samples(60_000, 2000),
        bench.samples(10_000, 1000),
    )
    clusterers = bench.run_named(
        {
            "k-means, random start": _kmeans(bench, "", f"{RANDOM},restarts=0"),
            "k-means++, restarts": _kmeans(bench),
            "with PCA": _kmeans(bench, _pca(bench)),
            "with autoencoder": _encoded(bench, hidden),
        }
    )
    neurons, shown = bench.scaled(400, 50), bench.samples(60_000, 1000)
    tested = bench.run_named(
        {
            "Spiking network": testing(f"spiking:neurons={neurons}", 3, "", shown),
            "Linear SVM": testing("linear-svm", 3, "", most),
            "Sigmoid network": testing(SIGMOID, 3, "", some),
            "Sigmoid network, steps too long": testing(
                f"{SIGMOID},descent=plain,rate=20", 3, "", some
            ),
        }
    )
    parts = bar_series("", clusterers, ACCURACY), bar_series("", tested, "accuracy")
    means = np.concatenate([part.y for part in parts])
    spread = np.concatenate([np.asarray(part.spread) for part in parts])
    plain, _, improved, _ = clusterers.values()
    spiking = claim_near(
        "The spiking network reaches 89%.", 0.89, tested["Spiking network"], "accuracy", 0.03
    )
    if bench.quick:
        spiking = Claim(spiking.stated, f"{spiking.found} This one is too small to judge by.", None)
    return Section(
        "Figure 7: all the methods",
        "As in the paper, a clusterer's bar is the accuracy of its clusters, and the others' is "
        f"on held-out digits. The spiking network has {neurons} neurons and {shown:,} digits, as "
        f"plain pixels; the sigmoid networks have {some:,}. The paper's network oscillated without "
        "converging, so the last bar has the same network under plain gradient descent with "
        "steps far too long: one way to get such a figure.",
        [
            Bars(
                "Accuracy of each method",
                "Method",
                "Accuracy (%)",
                [*clusterers, *tested],
                [Series("digitpad", means, spread=spread)],
            )
        ],
        [
            claim_near("Improved k-means reaches 60%.", 0.6, improved, ACCURACY, 0.04),
            claim_near("Plain k-means is ten points lower, at 50%.", 0.5, plain, ACCURACY, 0.04),
            spiking,
            claim_near(
                "A sigmoid network reaches about 20%.",
                0.2,
                tested["Sigmoid network"],
                "accuracy",
                0.1,
            ),
        ],
    )


STUDY = Study(
    "jiang-pham-xu",
    "Jiang, Pham and Xu: MNIST without labels",
    "Figures 1 to 7 of the 2015 report, its centring check, and its other centres and distances.",
    "mnist",
    {
        "Figure 1": pca_dimensions,
        "Figure 2": autoencoder_size,
        "Figure 3": binarising,
        "Centring": centring,
        "Figure 4": initialisations,
        "Figure 5": training_size,
        "Other distances": other_distances,
        "Figure 6": svm_errors,
        "Figure 7": all_methods,
    },
)
