"""A weighted ARFF file in the dashboard."""

from dataclasses import replace

from core.data.weights import WEIGHT_COLUMN
from pages.widgets.site_map import PAGES

COUNTS = (
    "@relation t\n@attribute sex {m,f}\n@attribute survived {no,yes}\n@data\n"
    "m,no,{1364}\nm,yes,{367}\nf,no,{126}\nf,yes,{344}\n"
)


def test_weights_count_in_the_scores_and_are_never_offered_as_a_variable(visit):
    dashboard = visit("compare").upload("counts.arff", COUNTS)
    dashboard.change(lambda setup: replace(setup, folds=2, validation="training"))
    assert "77.6%" in dashboard.go("compare").text
    assert WEIGHT_COLUMN not in dashboard.app.get_by_key("target").options
    assert "m: 1,731 instances" in "".join(html.value for html in dashboard.go("data").app.html)
    for page in PAGES:
        assert not dashboard.go(page.url_path).app.error
