from core.cli.weka.routing import apply_weka_line
from core.setup import page_settings


def test_the_best_rules_and_fp_growth_are_shown(visit):
    page = visit("rules", "weather")
    apply_weka_line(page.session, "Apriori -T 3 -C 1.2")
    assert page.run().headline.startswith("10 rules. The best: temperature = cool → humidity = normal")
    assert "After 15 cycles" in page.text and "Conviction" in page.text
    assert (
        "42 frequent itemsets, the same as Apriori's" in page.set("view.section.rules", "fp_growth").headline
    )
    assert "Conditional pattern base" in page.set("view.rules.fp_step", 15).text


def test_simple_kmeans_is_the_default_clusterer(visit):
    page = visit("clusters", "credit-g")
    assert "5,366" in page.text
    assert "squared errors: 5365.99762" in page.set("view.section.clusters", "text").app.code[0].value


def test_a_parameter_search_opens_on_its_heat_map(visit):
    page = visit("compare", "weather")
    apply_weka_line(page.session, 'CVParameterSelection -P "C 0.1 0.5 2" -P "M 1 2 2" -X 2 -W J48')
    assert page.run().setup.get_setting(page_settings.COMPARE_MODEL) == "CVParameterSelection"
    assert page.charts[0]["alt"].startswith("The inner score of each combination of values")
