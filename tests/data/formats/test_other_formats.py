import gzip

import numpy as np
import pytest

from digitpad import load_dataset
from digitpad.core.errors import BadData, BadFile
from digitpad.ink.framing import GRID16
from digitpad.ink.strokes import as_strokes
from tests.data import saving
from tests.data.saving import DRAWINGS, gzipped, idx, npz, pictures, table, write, zipped
from tests.reference import drawings, reference

X, Y = saving.digits()
IMAGES = X / np.float32(255)
SIDEWAYS = np.ascontiguousarray(X.transpose(0, 2, 1))


def idx_pair(start, pixels=X, labels=Y, pack=bytes, end=""):
    return {
        f"{start}-images-idx3-ubyte{end}": pack(idx(pixels)),
        f"{start}-labels-idx1-ubyte{end}": pack(idx(labels)),
    }


FILES = {
    "IDX": idx_pair("train"),
    "IDX, gzipped": idx_pair("train", pack=gzipped, end=".gz"),
    "IDX, by its labels": dict(reversed(idx_pair("t10k").items())),
    "IDX, among others": idx_pair("train") | idx_pair("t10k", X[::-1].copy(), Y[::-1].copy()),
    "EMNIST": idx_pair("emnist-digits-train", SIDEWAYS, pack=gzipped, end=".gz"),
    "EMNIST, renamed": idx_pair("a", SIDEWAYS),
    "Keras": {"a.npz": npz(x_train=X, y_train=Y)},
    "flat, one-hot": {"a.npz": npz(X=X.reshape(40, -1) / 255, y=np.eye(10)[Y])},
    "a channel": {"a.npz": npz(images=255 - X[..., None], labels=Y[:, None].astype(str))},
    "a zip of pictures": {"a.zip": zipped(pictures(X, Y, "a/") | {"__MACOSX/a/0/._1.png": "x"})},
    "a zip of a table": {"a.zip": zipped({"train.csv": table(Y, X), "README.txt": "Digits"})},
    "a zip of IDX": {"a.zip": zipped(idx_pair("train", pack=gzipped, end=".gz"))},
    "a wrong suffix": {"a.csv": npz(x_train=X, y_train=Y)},
}
FOLDERS = {
    "pictures": pictures(X, Y) | {".DS_Store": "x", "0/Thumbs.db": "x", "README.txt": "x"},
    "dark pictures": pictures(255 - X, Y),
    "colour pictures": pictures(np.repeat(X[..., None], 3, axis=3), Y),
    "labels.csv": {f"{at}.BMP": saving.picture(image, "BMP") for at, image in enumerate(X)}
    | {"labels.csv": table([f"{at}.BMP" for at in range(40)], Y, header=["file", "label"])},
    "Kaggle": {"train.csv": table(Y, X), "test.csv": table(X), "sample_submission.csv": "a,b"},
}
WITH_TESTS = {
    "pictures": pictures(X, Y, "set/training/") | pictures(X[:9], Y[:9], "set/testing/"),
    "IDX": idx_pair("train") | idx_pair("t10k", X[:9], Y[:9]),
    "tables": {"zip.train": table(Y, X), "zip.test": table(Y[:9], X[:9])},
    "Keras": {"a.npz": npz(x_train=X, y_train=Y, x_test=X[:9], y_test=Y[:9])},
}


def is_the_dataset(data, count=40):
    same = np.array_equal(data.images, IMAGES[:count]) and np.array_equal(data.labels, Y[:count])
    return same and data.labels.dtype == np.int64 and data.images.flags.c_contiguous


@pytest.mark.parametrize("way", FILES)
def test_every_file_gives_the_same_dataset(tmp_path, way):
    data = load_dataset(write(tmp_path, FILES[way]))
    assert is_the_dataset(data) and data.test is None


@pytest.mark.parametrize("way", FOLDERS)
def test_every_folder_gives_the_same_dataset(tmp_path, way):
    write(tmp_path, FOLDERS[way])
    data = load_dataset(tmp_path)
    assert is_the_dataset(data) and data.test is None


@pytest.mark.parametrize("way", WITH_TESTS)
def test_a_folder_keeps_its_test_part_apart(tmp_path, way):
    write(tmp_path, WITH_TESTS[way])
    data = load_dataset(tmp_path)
    assert is_the_dataset(data) and is_the_dataset(data.test, 9)


def test_emnist_letters_get_their_names(tmp_path):
    files = idx_pair("emnist-letters-test", SIDEWAYS, Y + 1)
    files["emnist-letters-mapping.txt"] = table(
        *(np.arange(26) + at for at in (1, 65, 97)), delimiter=" "
    )
    assert load_dataset(write(tmp_path, files)).labels.tolist() == [chr(65 + y) for y in Y]


def test_pixels_are_never_taken_for_a_mapping_of_the_labels(tmp_path):
    pixels = X.copy()
    pixels[0, 0, :6] = list(b"\n3 65\n")
    write(tmp_path, idx_pair("train", pixels))
    assert load_dataset(tmp_path / "train-labels-idx1-ubyte").labels.tolist() == Y.tolist()


def test_a_plain_folder_has_no_labels(tmp_path):
    write(tmp_path, {f"scan{at}.png": saving.picture(image) for at, image in enumerate(X)})
    data = load_dataset(tmp_path)
    assert data.labels is None and np.array_equal(data.images, IMAGES)


def test_pictures_of_many_sizes_are_redrawn_alike(tmp_path):
    pages = []
    for at, image in enumerate(X[:8]):
        page = np.pad(np.kron(image, np.ones((2 + at,) * 2)), ((9, 40), (30 + at, 5)))
        pages.append((220 - 0.7 * page if at % 2 else page).astype(np.uint8))
    write(tmp_path, pictures(pages, Y[:8]))
    data = load_dataset(tmp_path)
    assert data.labels.tolist() == Y[:8].tolist()
    for found, image in zip(data.images, IMAGES, strict=False):
        assert np.corrcoef(found.ravel(), image.ravel())[0, 1] > 0.75


@pytest.mark.parametrize("save", [saving.unipen, saving.json_lines])
def test_strokes_are_drawn_upright(tmp_path, save):
    data = load_dataset(write(tmp_path, {"strokes": save(DRAWINGS)}))
    expected = [GRID16.strokes(as_strokes(strokes)).grid for _, strokes in DRAWINGS]
    assert np.array_equal(data.images, expected) and data.labels.tolist() == [7, 4, 1]


def test_the_original_pen_digits_are_upright(tmp_path):

    text = gzip.decompress(reference("strokes/pendigits-orig.tes.gz").read_bytes())
    start = b".SEGMENT".join(text.split(b".SEGMENT")[:61])
    data, records = load_dataset(write(tmp_path, {"pen": start})), drawings("pendigits-test")[:60]
    expected = [GRID16.strokes(as_strokes(each["strokes"])).grid for each in records]
    assert np.mean(data.images != expected) < 0.001
    assert data.labels.tolist() == [each["label"] for each in records]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": idx(X)[:-9]}, "cut short of the 40 samples"),
        ({"a-labels": idx(Y)}, "only labels"),
        (idx_pair("a", X, Y[:9]), "40 images, but .* 9 labels"),
        ({"a.npz": npz(x_train=X, y_train=Y[:9])}, "40 images but 9 labels"),
        ({"a.npz": npz(x_train=X, y_train=Y)[:-99]}, "cut short"),
        ({"a.npz": npz(pictures=X)}, "no array called x_train, only pictures"),
        ({"a.npz": npz(x_train=X, y_train=Y.astype(object))}, "pickled"),
        ({"a.npz": npz(x_train=X[:0], y_train=Y[:0])}, "no samples"),
        ({"a.npz": npz(x_train=np.where(X == 255, np.nan, X))}, "Sample 1 .* not a finite"),
        ({"a.npz": npz(x_train=X, x_test=X[:, 1:])}, "differ in size"),
        ({"a.zip": zipped({"0/a.png": "text", "1/b.png": saving.picture(X[0])})}, r"0/a\.png in"),
        ({"a.zip": zipped({"a.csv": table(X), "b.csv": table(X)})}, "several datasets"),
        ({"a.zip": zipped({})}, "no pictures"),
        ({"a.xlsx": zipped({"xl/workbook.xml": ""})}, "save its sheet as CSV"),
        ({"a.png": saving.picture(X[0])}, "give the folder"),
        ({"a": saving.unipen(DRAWINGS).rpartition(".PEN_DOWN")[0]}, "cut short"),
        ({"a": saving.json_lines(DRAWINGS)[:-9]}, "Line 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(tmp_path, files, message):
    with pytest.raises((BadFile, BadData), match=message):
        load_dataset(write(tmp_path, files))
