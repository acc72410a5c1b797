"""Dimensionality reduction: attribute selection, and principal components."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from core.data.encoding import FloatArray, encode_numeric_target, encode_table
from core.parameters import Number, Switch, make_choice
from core.prepare.base import LearnedStep
from core.prepare.context import Context, MissingColumnError
from core.prepare.dataframe_utils import get_numeric_matrix, make_unique_name
from core.prepare.discretise import NUMERIC_COLUMNS
from core.prepare.scaling import Standardiser
from core.selection.parameters import NUMERIC_TARGET_METHODS, PARAMETERS
from core.selection.selector import run_selection
from core.selection.training_data import TrainingData
from core.worker import run_cancellable


class SelectColumns(LearnedStep):
    """Keeps the attributes that rank highest by `method`, or the subset that a search finds for it."""

    parameters = PARAMETERS
    chooses_columns = True
    puts_target_last = True

    @property
    def uses_class(self) -> bool:
        return True

    def _learn(self, context: Context) -> None:
        is_numeric = self.settings_.method in NUMERIC_TARGET_METHODS and not context.has_classes
        target = encode_numeric_target(context.y) if is_numeric else context.classes()
        data = TrainingData.from_rows(encode_table(context.weighted_X), target)
        selection = self.selection_ = run_selection(data, vars(self.settings_))
        names = pd.Index(selection.names)
        retained = list(selection.indices or selection.find_best_attribute())  # a model needs one attribute
        self.retained_, self.dropped_ = names[retained], names.delete(retained)
        if selection.scores is None:
            self.scores_ = None
        else:
            self.scores_ = pd.Series(selection.scores, names).iloc[list(selection.ranking)]

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        if not self.settings_.sorts:
            return table.drop(columns=self.dropped_)
        return table[[*self.retained_, *table.columns.difference(self.selection_.names, sort=False)]]

    def working(self) -> pd.DataFrame:
        if self.scores_ is None:
            names = pd.Index(self.selection_.names)
            return pd.DataFrame({"kept": ~names.isin(self.dropped_)}, names)
        return pd.DataFrame({"score": self.scores_, "kept": ~self.scores_.index.isin(self.dropped_)})


class PrincipalComponents(LearnedStep):
    """Replaces `columns` with their principal components. A missing value counts as the training mean.

    `method` keeps `count` components, or enough to explain the fraction `share` of the variance.
    `standardise` converts the columns to z-scores first.
    """

    parameters = (
        make_choice(
            "method",
            "Keep",
            "How the number of components is set.",
            {"variance": "Enough to cover the variance", "count": "A fixed number"},
        ),
        NUMERIC_COLUMNS,
        Number(
            name="share",
            label="Variance covered",
            help="The fewest components that explain this proportion of the variance are kept.",
            default=0.95,
            low=0.01,
            high=1,
            slider_values=(0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1),
            active_when={"method": ("variance",)},
        ),
        Number(
            name="count",
            label="Components",
            help="At most one for each attribute.",
            default=2,
            low=1,
            high=2000,
            is_integer=True,
            active_when={"method": ("count",)},
        ),
        Switch(
            name="standardise",
            label="Standardise first",
            help="Otherwise attributes with large units dominate.",
            default=True,
        ),
    )
    chooses_columns = True
    puts_target_last = True

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        numbers = get_numeric_matrix(context.table, settings.columns)
        self.standardiser_ = Standardiser(numbers)
        if not self.standardiser_.varies.any():
            raise MissingColumnError(
                "PCA needs a numeric attribute that varies. Choose one, or remove the step."
            )
        seconds = numbers.size * (2e-8 + 4e-10 * min(numbers.shape))
        pca = run_cancellable(seconds, PCA().fit, self._centre(numbers))
        count = settings.count
        if settings.method == "variance":
            count = np.searchsorted(np.cumsum(pca.explained_variance_ratio_), settings.share - 1e-12) + 1
        axes, others = pca.components_[:count], context.dtypes.keys() - settings.columns
        names = [make_unique_name(f"PC{index + 1}", others) for index in range(len(axes))]
        self.loadings_ = pd.DataFrame(axes, index=names, columns=list(settings.columns))
        self.variance_ratios_ = pd.Series(
            pca.explained_variance_ratio_[:count], index=names, name="proportion of variance"
        )

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        loadings, centred = (
            self.loadings_.to_numpy(),
            self._centre(get_numeric_matrix(table, self.settings_.columns)),
        )
        components = run_cancellable(5e-11 * centred.size * len(loadings), np.matmul, loadings, centred.T)
        new = pd.DataFrame(components.T, table.index, self.loadings_.index, copy=False)
        return pd.concat([table.drop(columns=self.loadings_.columns), new], axis=1)

    def working(self) -> pd.DataFrame:
        return pd.concat([self.variance_ratios_, self.loadings_], axis=1)

    def _centre(self, numbers: FloatArray) -> FloatArray:
        scores = self.standardiser_.standardise(numbers)
        return scores if self.settings_.standardise else scores * self.standardiser_.deviation
