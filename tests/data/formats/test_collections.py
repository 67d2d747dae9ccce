"""Folders and zips: true labels, writers, and a name for whatever is left out."""

import io
import json
import struct

import numpy as np
import pytest

from digitpad import export_dataset, load_dataset
from digitpad.core.errors import BadData, BadFile
from digitpad.data.catalogue import keep_dataset
from digitpad.data.reading import dataset_of_arrays
from tests.data import saving
from tests.data.saving import DRAWINGS, gzipped, idx, json_lines, npz, table, write, zipped

X, Y = saving.digits(count=12)
IMAGES = X / np.float32(255)
NAMES = [f"{at}.png" for at in range(12)]
PNGS = [saving.picture(image) for image in X]
WRITERS = ["A", "B", "C"] * 4


def placed(pattern):
    samples = zip(NAMES, Y, WRITERS, PNGS, strict=True)
    return {pattern.format(name=n, label=y, writer=w): png for n, y, w, png in samples}


@pytest.fixture
def load(tmp_path):
    def loaded(files, **options):
        write(tmp_path / "set", files)
        return load_dataset(tmp_path / "set", **options)

    return loaded


def is_the_dataset(data):
    return np.array_equal(data.images, IMAGES) and data.labels.tolist() == Y.tolist()


HEADED = table(NAMES, WRITERS, Y, header=["file", "writer", "label"])
LISTS = {
    "writer first": HEADED,
    "label first": table(Y, WRITERS, NAMES, header=["Digit", "Student", "Image"], delimiter=";"),
    "pandas": table(range(12), NAMES, Y, WRITERS, header=["", "file", "text", "writer"]),
    "UTF-16": HEADED.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("Jürgen’s class\n\n" + HEADED).encode("cp1252"),
    "no suffixes": HEADED.replace(".png", ""),
    "another machine's paths": HEADED.replace("\n", "\nC:\\scans\\", 12),
    "a note": table(NAMES, ['"one,\ntwo"'] * 12, Y, WRITERS, header=["file", "", "y", "writer"]),
}


@pytest.mark.parametrize("way", LISTS)
def test_a_list_of_labels(load, way, caplog):
    data = load(placed("{name}") | {"labels.csv": LISTS[way]})
    assert is_the_dataset(data) and data.writers.tolist() == WRITERS and not caplog.text


def test_a_list_without_headings_is_not_guessed_at(load):
    files = placed("{name}") | {"labels.csv": table(NAMES, WRITERS, Y)}
    with pytest.raises(BadData, match="--label-column"):
        load(files)
    assert is_the_dataset(load(files, label_column=3))


@pytest.mark.parametrize("lists", ["{}/labels.csv", "{}_labels.csv", "{}.csv"])
def test_a_list_for_each_part(load, lists):
    files = placed("train/{name}") | placed("test/{name}")
    files |= {lists.format("train"): HEADED, lists.format("test"): table(NAMES, Y[::-1])}
    data = load(files)
    assert is_the_dataset(data) and data.test.labels.tolist() == Y[::-1].tolist()


def test_a_list_of_the_classes_is_not_taken_for_one_of_the_pictures(load):
    with pytest.raises(BadData, match="no row for 10 of 12"):
        load(placed("{label}/{name}") | {"labels.csv": "0,zero\n1,one\n"})


def test_a_name_that_fits_two_pictures_is_refused(load):
    with pytest.raises(BadData, match=r"Row 2 .* could mean"):
        load(placed("train/{name}") | placed("test/{name}") | {"labels.csv": HEADED})


@pytest.mark.parametrize("pattern", ["{label}/{writer}/{name}", "{writer}/{label}/{name}"])
def test_folders_of_labels_and_of_writers(load, pattern):
    data = load(placed(f"train/{pattern}") | {"test/" + next(iter(placed(pattern))): PNGS[0]})
    assert is_the_dataset(data) and data.writers.tolist() == WRITERS
    assert data.test.labels.tolist() == [Y[0]]


@pytest.mark.parametrize(
    ("labels", "writers"),
    [("digit_0 digit_1", "ann bo"), ("plus minus", "writer1 writer2"), ("six Nine", "A B")],
)
def test_folders_of_words_say_which_are_the_labels(load, labels, writers):
    pairs = [(label, writer) for label in labels.split() for writer in writers.split()]
    data = load({f"{writer}/{label}/x.png": PNGS[0] for label, writer in pairs})
    assert set(zip(data.labels, data.writers, strict=True)) == set(pairs)


def test_folders_of_any_other_words_ask(load):
    with pytest.raises(BadData, match="--label-column first or"):
        load({f"{a}/{b}/x.png": PNGS[0] for a in ("ann", "bo") for b in ("plus", "minus")})


def test_folders_that_could_be_either_ask(load):
    files = {f"{a}/{b}/{a}{b}.png": PNGS[0] for a in "12" for b in "xy"}
    with pytest.raises(BadData, match="--label-column first or"):
        load(files)
    assert load(files, label_column="last").labels.tolist() == list("xyxy")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (
            placed("train/{label}/{name}") | placed("test/{label}/{name}") | placed("extra/{name}"),
            "extra/ (12 files)",
        ),
        (placed("train/{label}/{name}") | placed("test/{name}"), "the test part"),
        (placed("{name}") | {"labels.csv": HEADED, "cover.png": PNGS[0]}, "cover.png"),
        (placed("{name}") | {"labels.csv": HEADED + "gone.png,A,1\n"}, "gone.png"),
        ({f"{name}.csv": table(Y, X) for name in ("train", "test", "val")}, "val.csv"),
        ({"a.npz": npz(x_train=X, y_train=Y, x_val=X)}, "x_val"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_out_is_named(load, caplog, files, named):
    assert is_the_dataset(load(files)) and named in caplog.text


@pytest.mark.parametrize("test", [X, X / 255 * 16, X / 127.5 - 1, 255 - X])
def test_each_part_has_its_own_range_and_polarity(load, test):
    data = load({"a.npz": npz(x_train=X / 255, y_train=Y, x_test=test, y_test=Y)})
    assert is_the_dataset(data) and np.allclose(data.test.images, IMAGES, atol=1e-6)


def test_arrays_are_taken_as_their_file_would_be():
    assert is_the_dataset(dataset_of_arrays((255 - X).reshape(12, -1).tolist(), list(Y)))


def test_torchvisions_folder(load, caplog):
    files = {
        f"raw/{part}-{kind}-ubyte{end}": pack(idx(array))
        for part in ("train", "t10k")
        for kind, array in (("images-idx3", X), ("labels-idx1", Y))
        for end, pack in (("", bytes), (".gz", gzipped))
    }
    data = load(files)
    assert is_the_dataset(data) and is_the_dataset(data.test) and not caplog.text


def test_qmnist(load):
    about = np.zeros((12, 8), ">i4")
    about[:, 0], about[:, 2] = Y, np.arange(12) // 6 + 326
    labels = struct.pack(">HBB2I", 0, 12, 2, 12, 8) + about.tobytes()
    files = {"qmnist-train-images-idx3-ubyte.gz": idx(X), "qmnist-train-labels-idx2-int.gz": labels}
    data = load({name: gzipped(content) for name, content in files.items()})
    assert is_the_dataset(data) and set(data.writers) == {"326", "327"}


def test_unipen_with_its_strokes_in_an_included_file(load, tmp_path):
    lines = saving.unipen(DRAWINGS).splitlines()
    segments = [line for line in lines if line.startswith(".SEGMENT")]
    strokes = [".WRITER_ID ann", ".INCLUDE ab/ann.dat", *(x for x in lines if x not in segments)]
    index = {"data/1a/ann.dat": "\n".join([".INCLUDE ab/ab.doc", ".INCLUDE ab/ann.dat", *segments])}
    with pytest.raises(BadFile, match=r"are in ab/ann\.dat"):
        load(index)
    files = index | {"include/ab/ann.dat": "\n".join(strokes)}
    whole = load_dataset(write(tmp_path, {"whole": saving.unipen(DRAWINGS)}))
    sources = [tmp_path / "set/data/1a/ann.dat", write(tmp_path, {"a.zip": zipped(files)})]
    for data in (load(files), *map(load_dataset, sources)):
        assert np.array_equal(data.images, whole.images) and set(data.writers) == {"ann"}


def test_a_class_hands_in_its_exports(load, tmp_path, caplog):
    signed = json.dumps({"label": "+", "writer": "Zoë", "strokes": DRAWINGS[0][1]})
    files = {"a.jsonl": signed, "again.jsonl": signed, "val.jsonl": json_lines(DRAWINGS)}
    data = load(files | {f"{name}/digits.jsonl": json_lines(DRAWINGS[:1]) for name in ("bo", "cy")})
    assert data.writers.tolist() == ["Zoë", "val", "val", "val", "bo/digits", "cy/digits"]
    assert data.labels.tolist() == list("+74177") and "again.jsonl" in caplog.text
    for name in ("out.npz", "out.csv"):
        export_dataset(data, tmp_path / name)
    for source in (keep_dataset(data), tmp_path / "out.npz", tmp_path / "out.csv"):
        assert load_dataset(source).writers.tolist() == data.writers.tolist()


def test_hugging_faces_parquet(load, tmp_path):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    about = {"info": {"features": {"label": {"names": list("9876543210"), "_type": "ClassLabel"}}}}

    def shard(chosen):
        images, file = [{"bytes": png, "path": None} for png in PNGS[chosen]], io.BytesIO()
        columns = {"image": images, "label": 9 - Y[chosen].astype(int)}
        parquet.write_table(
            pyarrow.table(columns, metadata={"huggingface": json.dumps(about)}), file
        )
        return file.getvalue()

    shards = {
        "train-00000-of-00002": slice(5),
        "train-00001-of-00002": slice(5, 12),
        "test-0": slice(12),
    }
    data = load({f"mnist/{name}.parquet": shard(chosen) for name, chosen in shards.items()})
    assert is_the_dataset(data) and is_the_dataset(data.test)
    assert is_the_dataset(load_dataset(tmp_path / "set/mnist/test-0.parquet"))
    with pytest.raises(BadFile, match="cut short"):
        load_dataset(write(tmp_path, {"a.parquet": shard(slice(3))[:-20]}))
