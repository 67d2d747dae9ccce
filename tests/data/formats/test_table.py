import numpy as np
import pytest

from digitpad import load_dataset
from digitpad.core.errors import BadData, BadFile, BadSetting
from tests.data.saving import digits, gzipped, headings, table, write

X, Y = digits()
KAGGLE = ["label", *headings(X)]
INDEX = np.arange(len(X))
ONE_HOT = np.eye(10, dtype=int)[Y]
CLEAN = table(Y, X, header=KAGGLE)
BY_TEXT = np.argsort(headings(X))

SAVED = {
    "Kaggle": CLEAN,
    "label first": table(Y, X),
    "label last": table(X, Y),
    "label last, oddly headed": table(X, Y, header=[*headings(X), "answer"]),
    "one-hot last": table(X, ONE_HOT, delimiter=" ", end=" \r\n"),
    "one-hot first": table(ONE_HOT, X),
    "one-hot with an index": table(INDEX, X, ONE_HOT),
    "an index": table(INDEX, Y, X),
    "an index, label last": table(INDEX + 1, X, Y),
    "a shuffled index": table(INDEX[::-1] * 37, Y, X),
    "pandas": table(INDEX, Y, X, header=["", *KAGGLE]),
    "pandas' own headings": table(INDEX, X, Y, header=["", *range(785)]),
    "R": table(INDEX + 1, Y, X, header=[f'"{text}"' for text in KAGGLE]),
    "file names": table([f"scan{at}.png" for at in INDEX], Y, X),
    "a writer column": table(Y, X, ["ann", "bo"] * 20, header=[*KAGGLE, "writer"]),
    "a writer first, and a mark last": table(
        Y, ["ann"] * 40, X, Y % 2, header=["label", "writer", *headings(X), "ok"]
    ),
    "columns sorted as text": table(
        Y, X.reshape(40, -1)[:, BY_TEXT], header=["label", *sorted(headings(X))]
    ),
    "semicolons": table(Y, X, header=KAGGLE, delimiter=";"),
    "tabs": table(Y, X, delimiter="\t"),
    "spaces after commas": table(Y, X, header=KAGGLE, delimiter=", "),
    "quoted": table(Y, X, spell='"{}"'.format),
    "a BOM and CRLF": "\ufeff" + table(Y, X, end="\r\n"),
    "empty rows": table(Y, X, end="\n\n" + "," * 784 + "\n"),
    "a trailing comma": table(X, Y, end=",\n"),
    "a title": "Digits, 2024\n\n" + CLEAN,
    "a padded title": "Digits" + "," * 784 + "\n" + CLEAN,
    "a row of units": CLEAN.replace("\n", "\n" + ",grey" * 784 + "\n", 1),
    "a footnote": CLEAN + "Source: our class\n",
    "two files joined": table(Y[:9], X[:9], header=KAGGLE) + table(Y[9:], X[9:], header=KAGGLE),
    "savetxt": table(Y * 1.0, X * 1.0, delimiter=" ", spell="{:.18e}".format),
    "very long decimals": table(Y, X / 255, spell="{:.40e}".format),
    "0.0 to 255.0": table(Y, X, spell="{:.1f}".format),
    "0 to 1": table(Y, (X / 255).round(4)),
    "-1 to 1": table(Y, (X / 127.5 - 1).round(3), delimiter=" "),
    "decimal commas": table(Y, X / 255, delimiter=";").replace(".", ","),
    "16 bits": table(Y, X.astype(int) * 257),
    "dark on light": table(Y, 255 - X),
    "dark on light, 0 to 1": table(1 - X / 255, Y),
    "on its side": table(Y, X.transpose(0, 2, 1)),
    "Excel's Unicode text": table(Y, X, header=KAGGLE, delimiter="\t", end="\r\n").encode("utf-16"),
    "Windows-1252": ("Ziffern für Jürgen\n" + CLEAN).encode("cp1252"),
    "a line break in a heading": table(Y, X, header=['"true\nlabel"', *headings(X)]),
    "line breaks in a note": table(
        Y, X, ['"a ""7""\n\nor not"', "ok"] * 20, header=[*KAGGLE, "note"]
    ),
    "gzipped": gzipped(CLEAN),
}


@pytest.fixture
def load(tmp_path):
    return lambda text, **options: load_dataset(write(tmp_path, {"digits.csv": text}), **options)


def is_the_dataset(data):
    return np.array_equal(data.images, X / np.float32(255)) and data.labels.tolist() == Y.tolist()


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_dataset(load, way):
    assert is_the_dataset(load(SAVED[way]))


@pytest.mark.parametrize("last", [False, True])
def test_sixteen_greys(load, last):
    x, y = digits("optdigits")
    data = load(table(x, y) if last else table(y, x))
    assert np.array_equal(data.images, x / 16) and np.array_equal(data.labels, y)


@pytest.mark.parametrize(
    "text", [table(X), table(X, header=headings(X)), table(INDEX, X)], ids=range(3)
)
def test_no_labels(load, text):
    data = load(text)
    assert data.labels is None and np.array_equal(data.images, X / np.float32(255))


def test_labels_that_begin_as_zeros_and_end_as_letters(load):
    x = digits("optdigits", 600)[0]
    labels = ["0"] * 500 + ["1"] * 50 + ["A"] * 50
    assert load(table(labels, x)).labels.tolist() == labels
    assert load(table(x, labels)).labels.tolist() == labels


@pytest.mark.parametrize("labels", [[3], [0, 1], range(10), list("ABCDEFGHIJKLMNOP")])
def test_one_sample_of_each_label(load, labels):
    assert load(table(labels, X[: len(labels)])).labels.tolist() == list(labels)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_labels_and_writers_in_any_of_excels_encodings(load, encoding):
    labels, writers = list("Ä×÷é") * 10, ["Zoë", "Bo"] * 20
    data = load(table(writers, labels, X, header=["Writer", *KAGGLE]).encode(encoding))
    assert data.labels.tolist() == labels and data.writers.tolist() == writers


def test_a_quoted_line_break_may_fall_between_two_blocks(load, monkeypatch):
    monkeypatch.setattr("digitpad.data.formats.contract._TEXT_BLOCK", 1000)
    assert is_the_dataset(load(SAVED["line breaks in a note"]))


def test_decimals_that_begin_late(load):
    x = np.tile(X > 0, (10, 1, 1)).astype(int).astype(object)
    x[-1, 5, 5] = 0.5
    assert np.array_equal(load(table(np.tile(Y, 10), x)).images, x.astype(float))


def test_two_readings_name_the_option_that_settles_it(load):
    x = X.copy()
    x[:, -1, -1] = Y[::-1]
    with pytest.raises(BadData, match="--label-column first or --label-column last"):
        load(table(Y, x))
    assert load(table(Y, x), label_column="first").labels.tolist() == Y.tolist()
    assert load(table(Y, x), label_column="last").labels.tolist() == Y[::-1].tolist()


@pytest.mark.parametrize("column", [2, "Answer"])
def test_the_label_column_by_number_or_heading(load, column):
    text = table(Y[::-1], Y, X, header=["guess", "answer", *headings(X)])
    with pytest.raises(BadData, match="--label-column"):
        load(text)
    assert is_the_dataset(load(text, label_column=column))


def test_labels_can_be_left_out(load):
    for text in (CLEAN, table(X, Y), table(X, ONE_HOT)):
        data = load(text, label_column="none")
        assert data.labels is None and np.array_equal(data.images, X / np.float32(255))


def test_images_that_are_not_square(load):
    text = table(Y, X[:, :, 4:24])
    with pytest.raises(BadData, match="--shape"):
        load(text)
    assert np.array_equal(load(text, shape="28x20").images, X[:, :, 4:24] / np.float32(255))


def spoilt(row, column, cell):
    rows = [line.split(",") for line in CLEAN.splitlines()]
    rows[row - 1][column - 1 : column] = cell
    return "\n".join(map(",".join, rows))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ((7, 300, ["NaN"]), "Row 7 .* 'NaN' in column 300"),
        ((7, 300, ["inf"]), "Row 7 .* 'inf' in column 300"),
        ((7, 300, [""]), "Row 7 .* nothing in column 300"),
        ((7, 300, []), "Row 7 .* 784 cells, where other rows have 785"),
        ((2, 300, ["0", "0"]), "Row 2 .* 786 cells"),
        ((7, 300, ['"0']), "Row 7 "),
        ((7, 300, ["99999"]), "Sample 6 .* 99999"),
        ((7, 300, ["-200"]), "Sample 6 .* -200"),
        ((9, 1, [""]), "Row 9 .* no label"),
        ((9, 1, ["#DIV/0!"]), "Row 9 .* no label"),
        ((9, 1, ["about 3"]), "Row 9 .* 'about 3' among numbers"),
        ((9, 1, ["2.5"]), "Row 9 .* not a whole number"),
    ],
)
def test_a_fault_is_named_with_its_row(load, change, message):
    with pytest.raises(BadData, match=message):
        load(spoilt(*change))


def test_other_faults(load):
    with pytest.raises(BadData, match=r"Row 41 .* cells"):
        load(CLEAN[:-500])
    with pytest.raises(BadData, match=r"Row 4 .* one-hot"):
        load(table(X, ONE_HOT * (INDEX != 3)[:, None]))
    with pytest.raises(BadSetting, match="no column 'lable'"):
        load(CLEAN, label_column="lable")
    for text, cause in [
        ("", "empty"),
        ("name,age\nAnn,3\n", "no rows of pixels"),
        (bytes(range(256)), "not a dataset"),
        (gzipped(CLEAN)[:-400], "cut short"),
    ]:
        with pytest.raises(BadFile, match=cause):
            load(text)
