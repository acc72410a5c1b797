import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import core
from core.clustering.catalogue import METHODS
from core.figures.clusters.style import get_cluster_colour
from core.figures.style import get_class_colour
from core.setup import StepSetup, page_settings

SECTIONS = ["scatter", "profiles", "choosing_k", "classes", "distances", "assignments"]
MENU = "clusters menu"


def configure(page, section=None, **values):
    setting = page_settings.SECTION.at("clusters")
    return page.change(lambda setup: setup.with_clustering(**values).with_setting(setting, section))


def set_steps(page, *steps):
    step_setups = tuple(StepSetup(kind, tuple(settings.items())) for kind, settings in steps)
    return page.change(lambda setup: replace(setup, steps=step_setups))


def parse_numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def get_iteration_values(page):
    """Return the numbers in the description of the selected iteration."""
    return parse_numbers(re.search(r"(Iteration \d|Initialisation).*?\. .*?\d\.(?!\d)", page.text)[0])


def test_each_section_shows_wekas_values_on_iris(visit):
    page = configure(visit("clusters", "iris"), k=3)
    assert parse_numbers(page.headline) == [150, 3, 61, 50, 39]
    assert get_iteration_values(page)[-1] == 6.9981
    assert "petallength 4.397 ± 0.53 1.464 ± 0.17" in configure(page, "profiles").text
    assert parse_numbers(configure(page, "choosing_k").headline) == [3, 0.50, 2, 10, 2]
    assert parse_numbers(configure(page, "classes").headline) == [133, 150, 88.7]
    assert page.metrics["Incorrectly clustered instances"] == "17 (11.3%)"
    assert configure(page, "assignments").app.dataframe[0].value["cluster"][:50].eq("B").all()
    configure(page, "distances", scaled=False, measure="manhattan").set("view.clusters.second", 3)
    assert parse_numbers(page.headline) == [1, 3, 0.8]


def test_the_target_can_be_clustered_as_an_attribute(visit):
    page = visit("clusters").upload("points.csv", "x,y\n1,1\n2,1\n1,2\n2,2\n1,30\n2,31\n")
    assert parse_numbers(configure(page, k=2, scaled=False).headline) == [6, 2, 4, 2]  # y is only a guess
    assert parse_numbers(page.open(MENU).set("clusters.with_target", False).headline) == [6, 2, 3, 3]
    assert parse_numbers(page.set("clusters.with_target", True).headline) == [6, 2, 4, 2]
    assert "2 attributes" in page.text
    assert configure(page, "profiles").headline.endswith(" y.")
    assert parse_numbers(configure(page, "distances").set("view.clusters.second", 5).headline) == [1, 5, 29]
    assert not configure(page, "classes").metrics


def test_a_distance_is_calculated_attribute_by_attribute(visit):
    page = configure(visit("clusters", "weather-numeric"), "distances", measure="gower")
    assert "temperature 85 80 21 0.2381 1 humidity 85 90 31 0.1613 1 windy FALSE TRUE 1 1" in page.text
    assert "1.3994 / 4 = 0.3498" in page.text


def test_stepping_through_kmeans(visit):
    csv = "x,y\n" + "".join(f"{x},a\n" for x in (2, 4, 10, 12, 3, 20, 30, 11, 25))
    page = visit("clusters").upload("line.csv", csv).set("target", "y")
    configure(page, method="kmeans", k=2, start="first", scaled=False).click("Start")
    assert get_iteration_values(page) == [1523] and "x 2 4" in page.text
    assert get_iteration_values(page.click("Next")) == [1, 4, 1, 1523, 372.75] and "x 2.5 16" in page.text
    assert get_iteration_values(page.set("iteration", 4))[-1] == 150
    index, last_index, *_ = get_iteration_values(configure(page, k=3))
    assert index == last_index


def test_a_medoid_swap_names_both_instances(visit):
    page = visit("clusters").upload("line.csv", "x,y\n1,a\n2,a\n3,a\n4,b\n100,b\n")
    configure(page, method="kmedoids", k=1, start="first", scaled=False)
    assert get_iteration_values(page) == [1, 1, 3, 1, 105, 101]


def test_the_dendrogram_is_cut_by_count_or_by_height(visit):
    page = visit("clusters").upload("line.csv", "x,y\n0,a\n1,a\n4,b\n10,b\n")
    configure(page, method="hierarchical", linkage="single", scaled=False, k=2)
    assert parse_numbers(page.headline) == [4, 2, 3, 1]
    assert "2 {3} {1, 2} 3 2" in page.text
    assert parse_numbers(configure(page, cut="height").set("clusters.height", 0.5).headline)[1] == 4


def test_a_radius_applies_only_to_the_distances_it_was_chosen_for(visit):
    page = configure(visit("clusters", "iris"), method="dbscan")
    assert "only noise" in page.set("clusters.radius", 0.01).headline
    assert "only noise" not in configure(page, scaled=False).headline
    assert "only noise" in configure(page, scaled=True).headline
    assert "only noise" not in set_steps(page, ("normalise", {})).headline
    assert "only noise" in set_steps(page).headline
    assert "only noise" not in page.set("dataset", "weather-numeric").headline
    assert "only noise" in page.set("dataset", "iris").headline


def test_an_axis_can_be_an_attribute(visit):
    page = visit("clusters", "iris").open(MENU).set("view.clusters.x", "petalwidth")
    spec = page.charts[0]["figure"]
    assert "petalwidth" in spec and "component 2" in spec and "component 1" not in spec


@pytest.mark.parametrize(
    "step",
    [("fill_missing", {"method": "class_mean"}), ("discretise", {"method": "mdl"}), ("select_columns", {})],
)
def test_the_target_cannot_leak_into_the_clusters_through_a_step(visit, step):
    table = core.load_dataset("labor")
    shuffled = table.assign(**{"class": table["class"].sample(frac=1, random_state=0).to_numpy()})
    page, assignments = visit("clusters"), []
    for name, upload in ("real.csv", table), ("shuffled.csv", shuffled):
        configure(set_steps(page.upload(name, upload.to_csv(index=False)), step), "assignments")
        assert "step 1 is skipped" in page.text
        assignments.append(page.app.dataframe[0].value.drop(columns="class"))
    pd.testing.assert_frame_equal(*assignments)


def test_a_step_that_needs_a_skipped_one_is_skipped_too(visit):
    merge = "merge_columns", {"columns": ("petallength", "petalwidth"), "method": "sum", "name": "petal"}
    page = set_steps(configure(visit("clusters", "iris"), k=3), merge)
    assert "3 attributes" in page.text and "skipped" not in page.text
    rename = "rename", {"names": (("petalwidth", "sepalwidth"),)}  # valid only if selection drops sepalwidth
    set_steps(page, ("select_columns", {"count": 2}), rename)
    assert "steps 1 and 2 are skipped" in page.text and parse_numbers(page.headline)[2:] == [61, 50, 39]


def test_profiles_undo_normalisation(visit):
    page = set_steps(visit("clusters", "iris"), ("normalise", {"method": "z_score"}))
    assert "petallength 4.397" in configure(page, "profiles", k=3).text


def test_a_numeric_target_is_summarised_even_with_a_step_that_needs_classes(visit):
    page = set_steps(visit("clusters", "cpu"), ("discretise", {"method": "mdl"}))
    rows = configure(page, "assignments").app.dataframe[0].value
    expected = rows.groupby("cluster")["class"].transform("mean").var() / rows["class"].var()
    assert parse_numbers(configure(page, "classes").headline) == [round(100 * expected)]


def test_a_clusterer_that_needs_all_pairs_takes_a_sample(visit):
    page = configure(visit("clusters", "flights"), method="dbscan", sample_size=200)
    assert parse_numbers(page.headline)[0] == 200 and "21,001,943,826" in page.text
    assert parse_numbers(page.set("clusters.sample_size", 500).headline)[0] == 500
    assert parse_numbers(configure(page, method="kmeans").headline)[0] == 204_949


def test_page_settings_that_the_data_does_not_offer_fall_back(visit):
    def set_stale_values(setup):
        setup = setup.with_setting(page_settings.CLUSTERS_ITERATION, 99)
        setup = setup.with_setting(page_settings.CLUSTERS_X, "no such attribute")
        return setup.with_setting(page_settings.CLUSTERS_FIRST_INSTANCE, 999)

    page = visit("clusters", "iris").change(set_stale_values)
    assert get_iteration_values(page)[:2] == [6, 6]  # Weka counts 7, with the initial assignment
    assert parse_numbers(configure(page, "distances").headline)[:2] == [1, 2]


EDGE_CASE_TABLES = {
    "one row": "a,b,y\n1,x,p\n",
    "missing values and markup": "<i>a</i>,empty,same,y\n<b>x</b>,,1,p\nz,,1,p\n,,1,p\nw,,1,p\nz,,1,p\n",
    "wide": pd.DataFrame(np.random.default_rng(0).random((60, 200)).round(2))
    .add_prefix("c")
    .assign(y=[f"k{index % 25}" for index in range(60)])
    .to_csv(index=False),
}


@pytest.mark.parametrize("name", EDGE_CASE_TABLES)
def test_edge_case_tables_get_a_result_unless_they_have_one_row(visit, name):
    page = visit("clusters").upload("edge.csv", EDGE_CASE_TABLES[name]).set("target", "y")
    for values in [{"section": section} for section in SECTIONS] + [{"method": key} for key in METHODS]:
        configure(page, **values)
        if name == "one row":
            assert "2 distinct instances; got 1" in page.messages
        else:
            assert page.headline and not page.messages
        assert not any("<b>x" in html.value or "<i>a" in html.value for html in page.app.html)


def test_no_cluster_has_the_colour_of_a_class():
    assert not set(map(get_cluster_colour, range(20))) & set(map(get_class_colour, range(50)))
