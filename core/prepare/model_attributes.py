"""Steps that add a fitted model's output as an attribute: a cluster, or a prediction."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from core.data.encoding import (
    MISSING_CODE,
    EncodedTable,
    FloatArray,
    IntArray,
    NumericTarget,
    Target,
    encode_table,
)
from core.data.weka_shuffle import compute_fold_indices
from core.errors import InputError
from core.estimator import find_most_probable
from core.models.nested import ModelParameter, NestedModel
from core.parameters import WEKA_SEED, Number, make_choice
from core.prepare.base import LearnedStep
from core.prepare.context import Context, MissingColumnError
from core.prepare.dataframe_utils import assign_columns, get_dtypes, make_unique_name
from core.prepare.imputation import FillMissing
from core.prepare.parameters import Columns
from core.progress import iterate_cancellably
from core.schemes import split_scheme
lazy from core.clustering.encoding import Points
lazy from core.clustering.simple_kmeans import SimpleKMeans
lazy from core.clustering.weka_schemes import parse_clusterer
lazy from core.models.weka_schemes import parse_model


class AddCluster(LearnedStep):
    """Adds the nominal column "cluster": the nearest of `k` SimpleKMeans centroids of training `columns`.

    Distance is Euclidean on range-scaled numbers, with nominal values 0 or 1 apart. A centroid holds means
    and modes, and a missing value counts as the training mean or mode.
    """

    parameters = (
        Columns(help="By default, every attribute but the target."),
        Number(
            name="k",
            label="Clusters (k)",
            help="Weka: numClusters (-N).",
            default=2,
            low=1,
            high=20,
            is_integer=True,
            slider_values=(*range(1, 13), 15, 20),
        ),
        replace(WEKA_SEED, default=10),
    )

    def _learn(self, context: Context) -> None:
        settings = self.settings_
        if not settings.columns:
            raise MissingColumnError("Clustering needs an attribute. Choose one, or remove the step.")
        self.name_ = make_unique_name("cluster", context.dtypes)
        table = context.table[list(settings.columns)]
        self.imputer_ = FillMissing()
        table = self.imputer_.run(Context(table)).table[list(self.imputer_.fills_)]
        self.dtypes_, self.centroids_ = get_dtypes(table), np.empty((1, 0))
        if self.dtypes_:
            clusterer = SimpleKMeans(settings.k, settings.seed)
            instances = clusterer.impute_points(Points.from_frame(table))
            *_, (state, _) = clusterer.run_until_converged(clusterer.generate_raw_states(instances))
            self.centroids_, self.spans_ = state.centroids[np.unique(state.labels)], instances.spans
        self.dtype_ = pd.CategoricalDtype([f"cluster{index + 1}" for index in range(len(self.centroids_))])

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        filled, distances = self.imputer_.apply(table), np.zeros((len(self.centroids_), len(table)))
        for index, (name, dtype) in enumerate(iterate_cancellably(self.dtypes_.items())):
            centres = self.centroids_[:, index, np.newaxis]
            if isinstance(dtype, pd.CategoricalDtype):
                distances += filled[name].array.set_categories(dtype.categories).codes != centres
            else:
                distances += ((filled[name].to_numpy() - centres) / self.spans_[index]) ** 2
        clusters = pd.Categorical.from_codes(distances.argmin(axis=0), dtype=self.dtype_)
        return assign_columns(table, {self.name_: clusters})

    def working(self) -> pd.DataFrame:
        columns = {
            name: dtype.categories[values.astype(int)] if isinstance(dtype, pd.CategoricalDtype) else values
            for (name, dtype), values in zip(self.dtypes_.items(), self.centroids_.T, strict=True)
        }
        return pd.DataFrame(columns, self.dtype_.categories.rename("centroid"))


@dataclass(frozen=True, kw_only=True)
class _BaseModel(ModelParameter):
    """A model for a numeric target if `is_numeric`, and otherwise for a nominal one."""

    def is_active(self, settings: Any, data: Any = None) -> bool:
        return data is None or self.is_numeric == (data.target is not None and not data.has_classes)


_CLASSIFIER = _BaseModel(
    name="classifier", label="Classifier", help="Its prediction is added.", default=NestedModel("J48")
)
_REGRESSOR = replace(
    _CLASSIFIER, name="regressor", label="Regressor", default=NestedModel("LinearRegression"), is_numeric=True
)


def parse_model_flag(tokens: list[str]) -> tuple[dict[str, Any], int] | None:
    """Parse `-W "class options"` as the classifier, the regressor, or both if they share the name."""
    if tokens[0] != "-W" or len(tokens) < 2:
        return None
    name, options = split_scheme(tokens[1])
    models, errors = dict[str, Any](), []
    for parameter in _CLASSIFIER, _REGRESSOR:
        try:
            models[parameter.name] = parameter.validate(parse_model(name, options, parameter.is_numeric))
        except InputError as error:
            errors.append(error)
    if not models:
        raise errors[0]
    target_type = "auto" if not errors else "numeric" if _REGRESSOR.name in models else "nominal"
    return models | {"target_type": target_type}, 2


def parse_clusterer_flag(tokens: list[str]) -> tuple[dict[str, Any], int] | None:
    """Parse `-W "SimpleKMeans options"` as the settings of AddCluster."""
    if tokens[0] != "-W" or len(tokens) < 2:
        return None
    method, settings = parse_clusterer(*split_scheme(tokens[1]))
    own = {name: settings.pop(name, None) for name in ("k", "seed")}
    if method != "simplekmeans" or not settings.items() <= SimpleKMeans().get_params().items():
        raise InputError(
            "AddCluster takes SimpleKMeans, with -N and -S. Leave its other options as they are."
        )
    return own, 2


class AddPrediction(LearnedStep):
    """Adds the prediction of `classifier` or `regressor`, or its class probabilities, as `method` says.

    A test row gets the output of the model fitted on all training rows. A training row gets that of a model
    fitted without it, by cross-validation with `folds`, so that the new column does not reveal its target.
    """

    parameters = (
        make_choice(
            "method",
            "Add",
            "A numeric target has a prediction only.",
            {"prediction": "The prediction", "distribution": "Class probabilities", "both": "Both"},
        ),
        Number(
            name="folds",
            label="Inner folds",
            help="A training instance is predicted by a model that was fitted on the other inner folds.",
            default=5,
            low=2,
            high=20,
            is_integer=True,
        ),
        _CLASSIFIER,
        _REGRESSOR,
        make_choice(
            "target_type",
            "Required target",
            "Set by a Weka line whose model takes one type of target only.",
            {"auto": "Either", "nominal": "Nominal", "numeric": "Numeric"},
            active_when={"target_type": ("nominal", "numeric")},
        ),
    )
    is_cross_fitted = True

    @property
    def uses_class(self) -> bool:
        return True

    def for_whole_file(self) -> Self:
        self.is_cross_fitted = False
        return self

    def _learn(self, context: Context) -> None:
        if not context.columns():
            raise MissingColumnError("A prediction needs an attribute. Keep one, or remove the step.")
        if (required := self.settings_.target_type) == ("numeric" if context.has_classes else "nominal"):
            raise InputError(f"The model needs a {required} target. Choose another model or target.")
        target = _encode_target(context)
        if not len(rows := target.get_labelled_rows()):
            raise InputError("No instance has a class. Choose another target.")
        self.classes_ = target.classes if isinstance(target, Target) else None
        self.model_ = self._build_model().fit_rows(encode_table(context.weighted_X), target, rows)
        self.names_ = [
            make_unique_name(name, context.dtypes)
            for name in ("classification", *(f"distribution_{label}" for label in self.classes_ or ()))
        ]

    def _build_model(self) -> Any:
        return (self.settings_.regressor if self.classes_ is None else self.settings_.classifier).build()

    def apply(self, table: pd.DataFrame) -> pd.DataFrame:
        columns = self.model_.columns_
        encoded = encode_table(table[[column.name for column in columns]], like=columns)
        return self._add_outputs(table, self._predict(self.model_, encoded, encoded.get_all_rows()))

    def _apply_to_training(self, context: Context) -> pd.DataFrame:
        if not self.is_cross_fitted:
            return self.apply(context.table)
        table, target = encode_table(context.weighted_X), _encode_target(context)
        # Copies of a resampled row share a fold. Stratifying would make a row's fold depend on its class.
        groups, sources = pd.factorize(context.source_index)
        folds = compute_fold_indices(len(sources), None, self.settings_.folds, 1)[groups]
        outputs = np.full((table.n_rows, len(self.classes_ or [0])), np.nan)
        labelled = target.get_labelled_rows()
        for fold in iterate_cancellably(np.unique(folds).tolist()):
            if len(training := labelled[folds[labelled] != fold]):
                rows = np.flatnonzero(folds == fold).astype(np.int32)
                model = self._build_model().fit_rows(table, target, training)
                outputs[rows] = self._predict(model, table, rows)
        return self._add_outputs(context.table, outputs)

    def _predict(self, model: Any, table: EncodedTable, rows: IntArray) -> FloatArray:
        if self.classes_ is None:
            return np.reshape(model.predict_rows(table, rows), (-1, 1))
        return np.asarray(model.proba_of_rows(table, rows))

    def _add_outputs(self, table: pd.DataFrame, outputs: FloatArray) -> pd.DataFrame:
        if self.classes_ is None:
            return assign_columns(table, {self.names_[0]: outputs[:, 0]})
        columns: dict[str, Any] = {}
        if self.settings_.method != "distribution":
            labels = find_most_probable(np.nan_to_num(outputs))
            codes = np.where(np.isnan(outputs[:, 0]), MISSING_CODE, labels)
            columns[self.names_[0]] = pd.Categorical.from_codes(codes, self.classes_)
        if self.settings_.method != "prediction":
            columns |= zip(self.names_[1:], outputs.T, strict=True)
        return assign_columns(table, columns)

    def working(self) -> pd.DataFrame:
        folds = self.settings_.folds
        scopes = {
            "training": f"the other {folds - 1} of {folds} inner folds",
            "test": "all training instances",
        }
        return pd.DataFrame({"predicted by a model fitted on": scopes}).rename_axis("instance")


def _encode_target(context: Context) -> Target | NumericTarget:
    return context.classes() if context.has_classes else NumericTarget(context.y.to_numpy(copy=True))
