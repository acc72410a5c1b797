"""The clustering part of a Setup in links of both versions."""

from dataclasses import replace
from urllib.parse import parse_qs
from zlib import crc32

import pytest

from core.errors import InputError
from core.setup import Setup, StepSetup
from core.setup.clustering import ClusteringSetup
from core.sharing.changes import list_changes
from core.sharing.links import encode_query, read_link, write_link
from core.sharing.validation import validate_against_tables
from core.study.clustering import ClusterAnalysis
from core.study.source import built_in_source
from core.study.study import Study

IRIS_ATTRIBUTES = "('sepallength', 'sepalwidth', 'petallength', 'petalwidth')"


def open_link(text):
    shared = read_link(parse_qs(text))
    validate_against_tables(shared, built_in_source)
    return shared


def build_study(setup):
    return Study(setup, built_in_source(setup.dataset))


def set_threshold(setup, name, value):
    return replace(setup, clustering=setup.clustering.with_threshold(name, value, setup.data_key))


def get_radius(setup):
    return setup.clustering.get_threshold("radius", setup.data_key)


def test_equal_choices_give_equal_setups():
    assert ClusteringSetup().with_values(max_iterations=500, start="spread") == ClusteringSetup()
    assert ClusteringSetup(settings=(("seed", 2), ("k", 4.0))) == ClusteringSetup().with_values(k=4, seed=2)


def test_clusterers_share_the_values_that_they_accept():
    setup = ClusteringSetup("kmeans", settings=(("k", 5), ("start", "first")))
    kmedoids = replace(setup, method="kmedoids").build_clusterer(None)
    assert (kmedoids.k, kmedoids.start) == (5, "first")
    assert setup.with_values(start="build").build_clusterer(None).start == "spread"


@pytest.mark.parametrize(
    "values",
    [{"k": 0}, {"start": "x"}, {"method": "x"}, {"sample_size": 1}, {"with_target": "x"}, {"eps": 1}],
)
def test_invalid_values_are_rejected_by_name(values):
    with pytest.raises(InputError, match=next(iter(values))):
        ClusteringSetup().with_values(**values)


def test_a_link_stores_a_radius_as_a_plain_field():
    setup = Setup("iris", steps=(StepSetup("normalise"),)).with_clustering(method="dbscan", min_rows=5)
    text = encode_query(write_link(set_threshold(setup, "radius", 0.25)))
    assert (
        text
        == "data=iris&step1=normalise&clusters.method=dbscan&clusters.min_rows=5&clusters.radius=0.25&v=3"
    )
    assert get_radius(open_link(text).setup) == 0.25


def test_thresholds_of_other_metrics_and_datasets_round_trip():
    setup = set_threshold(Setup("iris").with_clustering(measure="cosine", scaled=False), "radius", 0.1)
    setup = set_threshold(setup.with_clustering(linkage="single", with_target=True), "height", 2.0)
    setup = set_threshold(setup.with_clustering(scaled=True, sample_size=500), "radius", 0.3)
    assert open_link(encode_query(write_link(setup))).setup == setup
    shared = open_link(encode_query(write_link(setup.with_data_of(Setup("vote")), [setup])))
    assert get_radius(shared.setup) is None
    assert shared.setup.with_data_of(shared.setups_by_dataset["iris"]) == setup


@pytest.mark.parametrize(
    "field",
    [
        "clusters.k=0",
        "clusters.eps=1",
        "clusters.radius=-1",
        "clusters.radius=null",
        "clusters.start=[1]",
        "clusters.thresholds=3",
        'clusters.thresholds=[["radius",1]]',
        'clusters.thresholds=[["k",1,[]]]',
        'clusters.thresholds=[["radius",1,[["measure","x"]]]]',
        'clusters.thresholds=[["radius",1,[[1,2]]]]',
    ],
)
def test_an_invalid_field_is_reported_and_the_rest_is_kept(field):
    shared = open_link(f"data=iris&{field}&clusters.seed=7&v=3")
    assert list(shared.dropped) == [field.partition("=")[0]]
    assert shared.setup.clustering == ClusteringSetup(settings=(("seed", 7),))


def test_a_version_1_radius_under_a_step_gives_its_old_clusters():
    shared = open_link(
        "data=iris&step1=discretise&step1.columns=sepalwidth&step1.bins=3"
        "&view.clusters.method=dbscan&view.clusters.radius.97af1a4=0.15&v=1"
    )
    assert not shared.dropped
    assert ClusterAnalysis(build_study(shared.setup)).clustering.sizes.tolist() == [50, 41, 36, 13]


def test_a_version_1_radius_keeps_the_metric_that_it_was_chosen_for():
    checksum = crc32(f"(('iris', {IRIS_ATTRIBUTES}, (), False), ('cosine', None))".encode())
    setup = open_link(f"data=iris&view.clusters.radius.{checksum:x}=0.5&v=1").setup
    assert get_radius(setup) is None
    assert get_radius(setup.with_clustering(scaled=False, measure="cosine")) == 0.5


@pytest.mark.parametrize(
    ("dataset", "name", "checksum"),
    [
        ("weather-numeric", "height", "779f0f7c"),
        ("weather-numeric", "radius", "1427cd39"),
        ("weather", "radius", "2b369b6a"),
    ],
)
def test_the_recorded_version_1_checksums_are_recognised(dataset, name, checksum):
    setup = open_link(f"data={dataset}&view.clusters.{name}.{checksum}=0.7&v=1").setup
    assert setup.clustering.get_threshold(name, setup.data_key) == 0.7
    assert not open_link(f"data=iris&view.clusters.{name}.{checksum}=0.7&v=1").setup.clustering.thresholds


def test_version_1_labels_become_identifiers():
    setup = open_link(
        "data=iris&view.clusters=How+many&view.clusters.across=Component+2&view.clusters.up=petalwidth"
        "&view.clusters.columns=41+to+45&view.clusters.sample=500&v=1"
    ).setup
    expected = {"section.clusters": "choosing_k", "clusters.x": 2, "clusters.y": "petalwidth"}
    assert dict(setup.view) == dict(open_link("v=1").setup.view) | expected | {"clusters.offset": 40}
    assert setup.clustering.sample_size == 500


def test_a_pin_lists_the_changed_clustering_settings():
    before = Setup("iris").with_clustering(method="dbscan")
    after = set_threshold(before.with_clustering(measure="gower", k=9), "radius", 0.2)
    values = [
        (change.before, change.after) for change in list_changes(build_study(before), build_study(after))
    ]
    assert values == [("Euclidean", "Gower"), ("automatic", 0.2)]
