from core.setup import Setup
from core.study.clustering import ClusterAnalysis
from core.study.session import Session


def test_messages_are_clustered_on_their_words():
    analysis = ClusterAnalysis(Session().build_study(Setup("spam"), {}))
    attributes = analysis.select_attributes(analysis.unsupervised_study.table)
    assert not analysis.skipped_steps
    assert "free" in attributes and not {"message", "class"} & set(attributes)
    assert not analysis.unsupervised_study.setup.steps[0].build().uses_class
