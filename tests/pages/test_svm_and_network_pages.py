import re

from core.cli.weka.routing import apply_weka_line


def count_support_vectors(dashboard):
    return int(re.search(r"(\d+) support vectors", dashboard.headline)[1])


def test_the_margin_names_its_classes_and_follows_c(visit):
    dashboard = visit("svm", "iris")
    assert "between Iris-setosa and Iris-versicolor" in dashboard.headline
    assert count_support_vectors(dashboard) > 5 > count_support_vectors(dashboard.set("SVM.cost", 100))


def test_the_weights_need_a_linear_kernel(visit):
    dashboard = visit("svm", "iris").set("SVM.kernel", "rbf").set("view.section.svm", "weights")
    assert "Only a linear machine" in dashboard.messages
    assert dashboard.click("Use a linear kernel").headline.startswith(
        "petallength has the largest weight, 2.20"
    )


def test_the_network_opens_with_wekas_defaults_and_an_edit_retains_them(visit):
    dashboard = visit("neural-network", "iris")
    assert dashboard.headline.endswith("4 inputs to 3 outputs through 3 hidden units.")
    assert dashboard.set("NeuralNetwork.hidden", "t, 2").headline.endswith("hidden layers of 7 and 2 units.")
    model = dashboard.setup.model("NeuralNetwork")
    assert (model.value("solver"), model.value("epochs")) == ("backpropagation", 500)


def test_a_pasted_line_shows_wekas_cross_validated_accuracy(visit):
    dashboard = visit("svm", "iris")
    apply_weka_line(dashboard.session, "SMO")
    assert dashboard.run().metrics["Cross-validated accuracy"] == "96.0%"  # Weka: 144 of 150
    assert "to Weka's result" in dashboard.text
    assert dashboard.go("neural-network").metrics["Cross-validated accuracy"] == "97.3%"  # Weka: 146
    assert "to Weka's result" in dashboard.text


def test_the_default_axes_of_the_margin_are_continuous(visit):
    assert re.search("fitted on (Age and Fare|Fare and Age) only", visit("svm", "titanic").text)
