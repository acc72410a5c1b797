"""A new clusterer takes one class and one catalogue entry, and then works in every section of the page."""

import numpy as np
import pytest

import core
from core.clustering.base import Clusterer
from core.clustering.catalogue import METHODS, ClustererSpec
from core.clustering.result import NOISE, Clustering, Iteration
from core.parameters import Number
from core.setup.page_settings import SECTION
from core.sharing.serialisation import from_fields, to_fields

CSV = "x,y\n" + "".join(f"{x},{'low' if x < 5 else 'high'}\n" for x in (0, 0.5, 1, 1.5, 9, 9.5, 10))


class EqualWidth(Clusterer):
    """Has a k with its own range and default, one iteration, and no objective."""

    parameters = (
        Number(name="k", label="Bins", help="", is_primary=True, default=2, low=2, high=4, is_integer=True),
    )

    def __init__(self, k=2):
        self.k = k

    def _cluster(self, points, precomputed):
        values = points.get_dense_vectors()[:, 0]
        labels = np.minimum(values * self.k, self.k - 1).astype(int)
        centroids = (np.arange(self.k)[:, np.newaxis] + 0.5) / self.k
        return Clustering(labels, iterations=(Iteration(centroids, labels, 1.25, len(labels)),))


class Boundary(Clusterer):
    """Has no k. An instance exactly on the boundary is noise."""

    parameters = (Number(name="boundary", label="Boundary", help="", default=0.5, low=0, high=1),)

    def __init__(self, boundary=0.5):
        self.boundary = boundary

    def _cluster(self, points, precomputed):
        values = points.get_dense_vectors()[:, 0]
        return Clustering(np.where(values == self.boundary, NOISE, values > self.boundary))


@pytest.fixture
def open_page(visit, monkeypatch):
    monkeypatch.setitem(METHODS, "equal_width", ClustererSpec(EqualWidth, "Equal width"))
    monkeypatch.setitem(METHODS, "boundary", ClustererSpec(Boundary, "Boundary"))
    return lambda method: visit("clusters").upload("line.csv", CSV).set("clusters.method", method)


def show_section(page, section):
    page.change(lambda setup: setup.with_setting(SECTION.at("clusters"), section))
    assert not page.messages
    return page


@pytest.mark.parametrize(("method", "n_charts"), [("equal_width", 2), ("boundary", 1)])
def test_every_section_shows_a_new_clusterer(open_page, method, n_charts):
    page = open_page(method)
    assert METHODS[method].title in page.headline and "4 and 3" in page.headline
    assert "x 0.75 ± 0.65 9.5 ± 0.5" in show_section(page, "profiles").text
    assert "0.91" in show_section(page, "choosing_k").headline  # scikit-learn's silhouette_score of x
    assert len(page.charts) == n_charts
    assert show_section(page, "classes").metrics["Purity"] == "100.0%"
    assert "0.05" in show_section(page, "distances").headline
    assert show_section(page, "assignments").app.dataframe[0].value["cluster"].tolist() == [*"AAAABBB"]


def test_a_new_clusterer_with_k_is_swept_over_its_own_range(open_page):
    page = open_page("equal_width")
    assert "1.25" in page.text and "x 2.5 7.5" in page.text
    assert "from 2 to 4" in show_section(page, "choosing_k").headline
    assert (
        page.set("clusters.k", 3).setup.clustering.build_clusterer(None).k == 3
    )  # the default of other clusterers


def test_a_new_parameter_gets_a_widget_a_stored_field_and_a_keyword(open_page):
    page = open_page("boundary").open("clusters menu").set("clusters.boundary", 0.0)
    assert "of 6" in page.headline and "1 as noise" in page.headline
    assert from_fields(to_fields(page.setup)).setup.clustering.settings == (("boundary", 0.0),)
    assert core.cluster([[0], [1], [4]], "boundary", boundary=0.1).labels.tolist() == [1, 0, 0]
    assert "no silhouette" in show_section(page, "choosing_k").headline
