import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.core.errors import BadData, BadFile
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.checks import Check
from digitpad.reading.documents.forms.form_file import load_form, save_form

FIXTURE = Path(__file__).parent / "fixtures" / "form-1.json"
NAMES = ["a", "a b", "a-b", "2nd", "über"]


def test_format_1_opens_whole_and_survives_saving(tmp_path):
    (tmp_path / "form.json").write_text(FIXTURE.read_text(), encoding="utf-8-sig")
    form = load_form(tmp_path / "form.json")
    assert form.picture == tmp_path / "scans" / "cover.pdf"
    assert [(field.name, field.type) for field in form.fields] == [
        ("student", FieldType(digits=4, choices=("0042", "1307"))),
        ("part A", FieldType(1, 0, 10)),
        ("part B", FieldType(choices=("0", "5", "10"))),
        ("total", FieldType()),
    ]
    assert not form.failed_checks({"part A": "7,5", "part B": "", "total": "7.5"})
    assert len(form.failed_checks({"part A": "7,5", "total": "21"})) == 2
    save_form(form, tmp_path / "again.json")
    assert load_form(tmp_path / "again.json") == form


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"box": [10, 10, 50, 20]}, "'total' needs a \"box\""),
        ({"box": [0.4, 0.1, 0.3, 0.2]}, "'total' needs a \"box\""),
        ({"decimals": True}, "'total' needs a whole number"),
        ({"max": "9"}, "'total' needs a number"),
        ({"min": 5, "max": 1}, "'total' has a \"min\" above"),
        ({"decimal": 1}, "'total' has the unknown key 'decimal'; did you mean 'decimals'"),
        ({"digits": 2, "choices": [123]}, "'total' has a choice that cannot be: 123"),
        ({"name": "student"}, "more than one field called 'student'"),
        ({"name": "sum"}, "names 'total', which is not a field"),
        ({"name": ""}, "field 4 needs"),
    ],
)
def test_a_bad_field_is_named(tmp_path, change, told):
    content = json.loads(FIXTURE.read_text())
    content["fields"][3] |= change
    (tmp_path / "form.json").write_text(json.dumps(content))
    with pytest.raises(BadFile, match=told):
        load_form(tmp_path / "form.json")


@pytest.mark.parametrize(
    ("text", "told"),
    [("{\n,", "JSON at line 2"), ("[]", "not a form"), ('{"kind": "form", "format": 2}', "newer")],
)
def test_a_file_that_is_no_form(tmp_path, text, told):
    (tmp_path / "form.json").write_text(text)
    with pytest.raises(BadFile, match=told):
        load_form(tmp_path / "form.json")


SIDES = st.lists(
    st.tuples(st.sampled_from("+-"), st.sampled_from([*NAMES, "3", "0.5"])), min_size=1, max_size=4
)


@given(SIDES, SIDES, st.sampled_from(["=", "<=", ">="]), st.lists(st.integers(0, 2), min_size=5))
def test_a_check_agrees_with_arithmetic(left, right, relation, amounts):
    left, values = [("+", "a"), *left], dict(zip(NAMES, amounts, strict=False))
    texts = [" ".join(map(" ".join, side)) for side in (left, right)]
    one, other = (
        sum(float(values.get(term, term)) * float(f"{sign}1") for sign, term in side)
        for side in (left, right)
    )
    wanted = {"=": one == other, "<=": one <= other, ">=": one >= other}[relation]
    assert Check.parse(relation.join(texts), NAMES).holds(values) == wanted


@pytest.mark.parametrize(
    "text",
    ["", "a", "a =", "a * 2 = 4", "a < 3", "a = a = a", "1 = 1", "len(a) = 1", "a + + a = 2"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(BadData, match="The check"):
        Check.parse(text, NAMES)
