"""What Naive Bayes' independence assumption costs, by comparison with a tree-augmented network."""

from dataclasses import dataclass

from core.evaluation.inflation import align_results
from core.evaluation.results import Evaluation
from core.evaluation.significance import SIGNIFICANCE_LEVEL, compare_results
from core.progress import progress_section
from core.setup import ModelSetup, Setup
from core.study.evaluator import cross_validate_model
from core.study.study import Study


@dataclass(frozen=True)
class IndependenceTest:
    """The cross-validations of the models of `list_compared_models`, in that order and on the same folds."""

    results: list[Evaluation]

    @property
    def gained_count(self) -> float:
        """How many more instances the network classifies correctly with its links than without them."""
        return self.results[0].n_correct - self.results[1].n_correct

    @property
    def is_significant(self) -> bool:
        """Whether the links make a difference at the significance level `SIGNIFICANCE_LEVEL`."""
        return compare_results(self.results[0], self.results[1]).p < SIGNIFICANCE_LEVEL


def list_compared_models(setup: Setup) -> list[ModelSetup]:
    """Return the network of `setup` with links, the same without links, and Naive Bayes."""
    network = setup.model("BayesNet")
    variants = [network.with_settings(structure=structure) for structure in ("tree", "naive")]
    return [*variants, setup.model("NaiveBayes")]


def evaluate_independence(study: Study) -> IndependenceTest:
    """Cross-validate the models of `list_compared_models` on `study`."""
    models, results = list_compared_models(study.setup), []
    for index, model in enumerate(models):
        with progress_section(index, len(models)):
            results.append(cross_validate_model(study, model))
    return IndependenceTest([result.as_classification() for result in align_results(results)])
