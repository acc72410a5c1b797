import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.figures.neighbours.neighbourhood import ZERO_RADIUS, plot_neighbourhood
from core.setup import ModelSetup, page_settings

SECTIONS = "kstar", "blend", "missing", "knn", "distance", "k"
# Both ranges are 10, so from (0, 0) row 2 differs by 0.3 and 0.4.
POINTS = "x,y,c\n0,0,a\n3,4,b\n10,10,b\n6,8,b\n"


def open_section(visit, section, dataset=None, table=None):
    page = visit("neighbours", dataset)
    if table:
        page.upload("t.csv", table)
    # The hand calculations include the query's row.
    page.change(lambda setup: setup.with_setting(page_settings.NEIGHBOURS_LEAVE_OUT, False))
    return page.set("view.section.neighbours", section)


@pytest.mark.parametrize(
    ("mode", "flag"), [("average", "a"), ("ignore", "d"), ("farthest", "m"), ("neutral", "n")]
)
def test_kstars_prediction_is_the_librarys_in_every_mode(visit, mode, flag):
    table = core.load_dataset("titanic")
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    expected = core.from_weka(f"KStar -M {flag}").fit(X, y).predict_proba(X.iloc[[0]])[0, 0]
    page = open_section(visit, "kstar").open("neighbour settings").set("KStar.missing", mode)
    assert "Survived = no" in page.headline and f"{expected:.4g}" in page.headline
    page.set("view.section.neighbours", "missing")
    assert page.headline.startswith("179 instances")  # 177 ages and 2 ports
    assert (" 0% " in page.headline) == (mode == "ignore")


def test_a_rows_vote_is_its_share_of_the_products(visit):
    # At blend 50 the aim is 2.5 of 4 rows: (1 + 3f)² / (1 + 3f²) = 2.5 gives f = 0.236.
    page = open_section(visit, "kstar", table="x,c\nred,a\nblue,b\nblue,b\nblue,b\n").set("KStar.blend", 50.0)
    share = re.search(r"Row 2 b ([\d.]+)% 0.24 blue ×0.24", page.text)[1]
    assert float(share) == pytest.approx(100 * 0.236 / (1 + 3 * 0.236), abs=0.1)


def test_the_blend_runs_from_the_nearest_row_to_all_rows(visit):
    page = open_section(visit, "blend", "weather").set("case.row", 3)
    assert page.set("KStar.blend", 0.0).headline.count(" 1 of 14") == 1
    assert page.set("KStar.blend", 100.0).headline.count(" 14 of 14") == 1


def test_a_table_without_missing_values_reports_that_the_modes_agree(visit):
    assert "the four modes agree" in open_section(visit, "missing", "iris").headline


@pytest.mark.parametrize(
    ("distance", "expected"), [("euclidean", "0.5"), ("manhattan", "0.7"), ("minkowski", "0.4498")]
)
def test_one_distance_has_a_calculation(visit, distance, expected):
    page = (
        open_section(visit, "distance", table=POINTS)
        .open("neighbour settings")
        .set("KNN.power", 3.0)
        .set("KNN.distance", distance)
    )
    assert page.headline.startswith(f"Row 2 is at {distance.title()} distance {expected}; y gives")
    assert "|0 − 4| / 10 = 0.4" in page.text


def test_k_rows_vote_and_the_runners_up_do_not(visit):
    page = open_section(visit, "knn", table=POINTS).set("KNN.k", 3)
    assert page.headline.endswith("c = b, with probability 0.6429.")  # (2 + 1/4) / (3 + 2/4)
    assert "Row 3 b none 1.414" in page.text
    assert "c = a" in page.set("KNN.weighting", "inverse").headline


def test_the_prediction_is_followed_over_k(visit):
    assert open_section(visit, "k", table=POINTS).headline.endswith("is c = a. It changes at k = 3.")


def test_the_page_opens_on_k_and_no_instance_votes_for_itself(visit):
    page = visit("neighbours").upload("t.csv", POINTS)  # row 1 is the only one of class a
    assert page.headline.startswith("The nearest neighbour predicts c = b")
    assert page.app.select_slider("KNN.k").value == 1
    assert page.set("view.section.neighbours", "kstar").headline.startswith("KStar predicts c = b")
    assert "c = a" in page.set("view.neighbours.leave_out", False).headline


def test_the_plot_has_the_voters_inside_its_circle_at_their_distances():
    model = core.KNN(k=2, scaled=False).fit(pd.DataFrame({"x": [1.0, 2.0, 5.0]}), list("abb"))
    figure = plot_neighbourhood(model.explain(pd.DataFrame({"x": [0.0]}), at_least=3))
    radii = np.hypot(figure.data[1].x, figure.data[1].y)
    assert (radii - ZERO_RADIUS) / (1 - ZERO_RADIUS) == pytest.approx([0.2, 0.4, 1])
    assert figure.layout.shapes[0].x1 == pytest.approx(radii[1])


def test_a_numeric_target_offers_a_fix(visit):
    page = visit("neighbours", "cpu")
    assert "The Neighbours page predicts classes" in page.messages
    assert page.click("Group class into 3 ranges").headline.startswith(
        "The nearest neighbour predicts class = "
    )


@pytest.mark.parametrize("dataset", ["labor", "soybean", "titanic-study"])
def test_every_section_renders_with_invalid_settings(visit, dataset):
    page = visit("neighbours", dataset)
    view = ("neighbours.rank", 999), ("neighbours.leave_out", "yes")
    page.change(lambda setup: replace(setup, view=view, models=(ModelSetup("KNN", (("k", 5000),)),)))
    for section in SECTIONS:
        assert page.set("view.section.neighbours", section).headline.endswith(".")
        assert page.messages == ""


def make_line_table(labels):
    return "x,c\n" + "".join(f"{index / 2},{label}\n" for index, label in enumerate(labels))


def test_every_voter_is_listed_with_a_tally(visit):
    page = open_section(visit, "knn", table=make_line_table("aaaabbbbbbaa")).set("KNN.k", 10)
    assert "c = b" in page.headline
    assert "Votes: 6 for b and 4 for a." in page.text
    assert re.findall(r"Row \d+ ([ab]) 1 ", page.text) == list("aaaabbbbbb")


def test_voters_beyond_the_list_are_counted_by_class(visit):
    page = open_section(visit, "knn", table=make_line_table("a" * 45 + "b" * 50 + "a" * 9)).set("KNN.k", 100)
    assert "45 more b 45" in page.text and "5 more a 5" in page.text


@pytest.mark.parametrize("section", ["knn", "k"])
def test_a_tie_is_named(visit, section):
    page = open_section(visit, section, table=make_line_table("abbaab")).set("KNN.k", 2)
    assert ": a tie with b, which goes to the first class." in page.headline


def test_a_row_with_a_missing_value_is_labelled_as_a_voter_only_if_it_votes(visit):
    # Row 1 is 1 from itself, since both values are missing, and 0.5 from row 3.
    page = open_section(visit, "knn", table="x,y,c\n?,1.5,a\n0,9.5,a\n5,1.5,b\n10,7.5,b\n")
    assert "c = b" in page.headline and "it does not vote" in page.text
    assert "it votes too" in page.set("KNN.k", 3).text
