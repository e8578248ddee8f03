"""Headers, durations, scales and variable labels as people write them. The data are synthetic."""

import pandas as pd
import pytest

from reportgen.tables.readers.labelled import without_key

RECORDS = [f"D{i},{130 + 7 * i % 23}.5,{40 + 5 * i % 17}.25" for i in range(20)]


def lines(*rows):
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    "below",
    [
        ["(1),(2),(3)"],
        ["[1],[2],[3]"],
        ["(1),(7),(4)"],
        ["1,2,3"],
        ["-1,-2,-3"],
        [",(1),(2)"],
        ["(A),(1),(2)"],
        [",kg,cm", "(1),(2),(3)"],
        [",$000,m2"],
        ["Name,Weight in all,Height", "Name,kg,cm"],
    ],
)
def test_more_rows_of_a_header_are_not_data(read, below):
    table = read(lines("name,y,x", *below, *RECORDS))
    assert (len(table.rows), table.columns["y"][0], table.set_aside) == (20, 130.5, len(below))


def test_bare_column_numbers_are_data_only_if_like_the_other_rows(read):
    growing = [f"{i},{2 * i},{3 * i}" for i in range(2, 20)]
    far = [f"{100 + i},{200 + i},{i}" for i in range(18)]
    assert len(read(lines("a,b,c", "1,2,3", *growing)).rows) == 19
    assert len(read(lines("a,b,c", "1,2,3", *far)).rows) == 18


def test_negative_amounts_in_brackets_are_not_column_numbers(read):
    assert read(lines("a,b", "(1),(2)", "(5),4", "3,(7)")).columns["a"].tolist() == [-1, -5, 3]


def test_a_survey_export_with_one_number(read):
    table = read(lines("age,zone", "How old are you?,Where?", "QID1,QID2", "31,a", "45,b", "52,a", "28,b"))
    assert table.columns["age"].tolist() == [31, 45, 52, 28]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (["name,Body,", ",Size,Size", ",y,x"], ["name", "y", "x"]),
        (["name,Men,Women", ",pay,pay", ",$,$"], ["name", "Men pay", "Women pay"]),
    ],
)
def test_names_come_from_three_rows(read, header, names):
    table = read(lines(*header, *RECORDS), used=tuple(names))
    assert (list(table.columns), len(table.rows)) == (names, 20)


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["2:17:49", "26:00:30", "-0:30:00"], [2 + 1069 / 3600, 26 + 1 / 120, -0.5], "hours"),
        (["1 days 02:30:00", "0 days 00:00:01.8"], [26.5, 0.0005], "hours"),
        (["17:48", "3:06"], [17.8, 3.1], None),
    ],
)
def test_durations_are_numbers(read, cells, values, unit):
    table = read(lines("x,t", *(f"1,{cell}" for cell in cells)))
    assert (table.columns["t"].tolist(), table.headers["t"].unit) == (pytest.approx(values), unit)


@pytest.mark.parametrize("cells", [[f"{hour}:00:00" for hour in range(24)], ["1:10", "1:20", "1:10"]])
def test_slots_and_ratios_are_labels_unless_called_numbers(read, cells):
    text = lines("x,t", *(f"1,{cell}" for cell in cells))
    assert read(text).headers["t"].kind == "category"
    assert read(text, types={"t": "number"}).columns["t"][0] < 2


def test_durations_with_and_without_hours_are_not_guessed_at(refusal):
    assert "row 3, column 't': '59:31'" in refusal(lines("x,t", "1,1:02:03", "2,59:31", "3,1:12:09"))


@pytest.mark.parametrize("types", [{}, {"k": "number"}])
@pytest.mark.parametrize(
    "ends", [("1 Not at all", "5 Fully"), ("1 - low", "5 - high"), ("Bad (1)", "Good (5)")]
)
def test_a_scale_labelled_at_its_ends(read, ends, types):
    table = read(lines("x,k", *(f"0,{cell}" for cell in (2, ends[0], 3, 4, ends[1], 3))), types=types)
    assert table.columns["k"].tolist() == [2, 1, 3, 4, 5, 3]


@pytest.mark.parametrize(
    "cells",
    [
        ["1 day", "2 weeks", "3 months"],
        ["3", "4", "2 million"],
        ["1 Never", "2", "3 Often", "9 Refused"],
        ["1 - Never", "3 - Often", "9 - Don't know"],
    ],
)
def test_units_and_non_answers_are_no_points_of_a_scale(refusal, cells):
    assert "column 'k'" in refusal(lines("x,k", *(f"0,{cell}" for cell in cells)), types={"k": "number"})


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("0=no, 1=yes", ""),
        ("=1 if married", ""),
        ("1 if relapsed, 0 otherwise", ""),
        ("dummy = 1 if in a union", ""),
        ("yes=1, no=0", ""),
        ("Smoker (1=yes)", "Smoker"),
        ("Sex (male=1)", "Sex"),
        ("Sex: 1 = male; 2 = female", "Sex"),
        ("Arm 0: placebo, 1: drug", "Arm"),
        ("Pain (scale from 0=none to 10=worst)", "Pain"),
        ("Prices (1982=100)", "Prices (1982=100)"),
        ("Type 1 diabetes", "Type 1 diabetes"),
        ("Children aged 0-2, 1990", "Children aged 0-2, 1990"),
    ],
)
def test_a_key_to_the_codes_is_no_part_of_a_label(label, name):
    assert without_key(label) == name


def test_a_stata_key_is_kept_as_a_note(read, notes, tmp_path):
    frame = pd.DataFrame({"relapse": [0, 1, 1]})
    frame.to_stata(tmp_path / "a.dta", write_index=False, variable_labels={"relapse": "0=no, 1=yes"})
    table = read(None, name="a.dta")
    assert (table.headers["relapse"].label, "0=no, 1=yes" in notes(table)) == (None, True)
