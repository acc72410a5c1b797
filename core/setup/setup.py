"""The Setup: a dataset, its preparation, the models, the validation and the page settings."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.data.target_detection import TARGET_TYPE
from core.errors import InputError
from core.evaluation.folds import FOLDS, SEED
from core.evaluation.splits import METHOD, REPEATS, TRAIN_PERCENT, Validation
from core.models.catalogue import COMPARED_BY_DEFAULT, REGRESSORS_COMPARED_BY_DEFAULT
from core.parameters import validate_fields
from core.setup.association import AssociationSetup
from core.setup.clustering import ClusteringSetup
from core.setup.components import ModelSetup, Pairs, StepSetup, list_comparable_kinds, merge_pairs
from core.setup.page_settings import BAYES_PRIORS_TARGET
from core.setup.priors import select_target_priors, with_priors_of
from core.setup.registry import PageSetting, Scope, get_scope


@dataclass(frozen=True)
class Setup:
    """Every choice that determines a result. It is immutable: the `with_*` methods return a copy."""

    dataset: str = "titanic"
    target: str | None = None  # None for the dataset's default
    left_out: tuple[str, ...] | None = None  # None for the dataset's default
    steps: tuple[StepSetup, ...] = ()
    case_row: int | None = None  # the query instance's base row, from 1; None for the dataset's example
    case: Pairs = ()  # the query instance's overrides of that row
    models: tuple[ModelSetup, ...] = tuple(ModelSetup(kind, is_compared=True) for kind in COMPARED_BY_DEFAULT)
    folds: int = FOLDS.default
    seed: int = SEED.default
    view: Pairs = ()  # by key, the values of the settings that core.setup.page_settings declares
    validation: str = METHOD.default  # how Compare tests; the other pages always use the folds
    repeats: int = REPEATS.default
    train_percent: float = TRAIN_PERCENT.default
    test_table: str | None = None  # a table key, like `dataset`
    target_type: str = TARGET_TYPE.default  # "none" for a study without a target
    association: AssociationSetup = field(default_factory=AssociationSetup)
    clustering: ClusteringSetup = field(default_factory=ClusteringSetup)

    def __post_init__(self) -> None:
        validate_fields((FOLDS, SEED, METHOD, REPEATS, TRAIN_PERCENT, TARGET_TYPE), self)
        models, view = select_target_priors(self.models, self.view, self.target)
        object.__setattr__(self, "models", models)
        object.__setattr__(self, "view", view)

    @property
    def selected_validation(self) -> Validation:
        return Validation(self.validation, self.folds, self.repeats, self.train_percent, self.seed)

    @property
    def data_key(self) -> Hashable:
        """The choices that determine the prepared table of a dataset."""
        return self.target, self.target_type, self.left_out, self.steps

    def get_compared_models(self, numeric: bool = False) -> dict[int, ModelSetup]:
        """Return the compared regressors if `numeric`, else the classifiers, by index in `models`."""
        kinds = list_comparable_kinds(numeric)
        return {
            index: model
            for index, model in enumerate(self.models)
            if model.is_compared and model.kind in kinds
        }

    def with_default_comparison(self, numeric: bool) -> Self:
        """Add the default models to the comparison if it has none for a `numeric` or nominal target."""
        setup = self
        if not self.get_compared_models(numeric):
            for kind in REGRESSORS_COMPARED_BY_DEFAULT if numeric else COMPARED_BY_DEFAULT:
                setup = setup.with_compared_model(self.model(kind))
        return setup

    def with_compared_model(self, model: ModelSetup) -> Self:
        """Add `model` to the comparison, reusing an entry of `models` that has the same settings."""
        uncompared = replace(model, is_compared=False)
        index = self.models.index(uncompared) if uncompared in self.models else len(self.models)
        return self.with_model(replace(model, is_compared=True), index)

    def without_compared_model(self, index: int) -> Self:
        """Remove `models[index]` from the comparison. The first model of a kind stays, for its page."""
        model = self.models[index]
        if any(other.kind == model.kind for other in self.models[:index]):
            return replace(self, models=(*self.models[:index], *self.models[index + 1 :]))
        return self.with_model(replace(model, is_compared=False), index)

    def model(self, kind: str) -> ModelSetup:
        """Return the first model of `kind`, which its page shows, or one with default settings."""
        return next((model for model in self.models if model.kind == kind), None) or ModelSetup(kind)

    def with_model(self, model: ModelSetup, index: int | None = None) -> Self:
        """Store `model` at `index`. By default it replaces the first model of its kind, or is appended."""
        if index is None:
            index = [*(other.kind for other in self.models), model.kind].index(model.kind)
        return replace(self, models=(*self.models[:index], model, *self.models[index + 1 :]))

    def with_target(self, target: str | None, target_type: str = TARGET_TYPE.default) -> Self:
        """Choose a target, and reset the choices that were made for the previous one."""
        view = tuple(pair for pair in self.view if get_scope(pair[0]) != Scope.TARGET)
        clustering = replace(self.clustering, with_target=None)
        return replace(self, target=target, target_type=target_type, clustering=clustering, view=view)

    def with_clustering(self, **values: Any) -> Self:
        """Set fields of `clustering`, and parameters of its clusterer, to `values`."""
        return replace(self, clustering=self.clustering.with_values(**values))

    def with_case(self, values: Mapping[str, Any]) -> Self:
        """Override the query instance's `values`, which are keyed by attribute name."""
        return replace(self, case=merge_pairs(self.case, values))

    def with_association(self, /, **settings: Any) -> Self:
        """Set fields of `association`. Raises InputError if one of `settings` is invalid."""
        return replace(self, association=self.association.with_settings(**settings))

    def get_setting(self, setting: PageSetting) -> Any:
        """Return the value of a page setting, or its default if it is unset or outside its type."""
        if (value := dict(self.view).get(setting.key)) is not None:
            with suppress(InputError):
                return setting.parameter.validate(value)
        return setting.parameter.default

    def has_setting(self, setting: PageSetting) -> bool:
        """Return whether `view` stores a value for `setting`."""
        return setting.key in dict(self.view)

    def with_setting(self, setting: PageSetting, value: Any) -> Self:
        """Set a page setting, or unset it with None. Raises InputError for a `value` outside its type."""
        if value is None:
            return replace(self, view=tuple(pair for pair in self.view if pair[0] != setting.key))
        return replace(self, view=merge_pairs(self.view, {setting.key: setting.parameter.validate(value)}))

    def with_priors_for(self, target: str, default_target: str) -> Self:
        """Record that the custom priors belong to `target`. A target of None means `default_target`."""
        return self.with_setting(
            BAYES_PRIORS_TARGET, (target, None) if target == default_target else (target,)
        )

    def with_data_of(self, other: Setup) -> Self:
        """Return a copy with the dataset of `other`, and all its dataset- and target-scoped settings."""
        names = "dataset", "target", "target_type", "left_out", "steps", "case_row", "case", "test_table"
        return replace(
            self,
            **{name: getattr(other, name) for name in names},
            models=with_priors_of(self.models, other.models),
            clustering=self.clustering.with_data_of(other.clustering),
            association=other.association,
            view=(
                *(pair for pair in self.view if get_scope(pair[0]) == Scope.SESSION),
                *(pair for pair in other.view if get_scope(pair[0]) != Scope.SESSION),
            ),
        )
