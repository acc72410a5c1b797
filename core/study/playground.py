"""The Playground's points, and each model's boundaries and accuracy on them."""

from contextlib import suppress
from dataclasses import dataclass, replace

from core.data.encoding import FloatArray, is_numeric
from core.errors import InputError
from core.evaluation.splits import Validation
from core.models.catalogue import MODELS
from core.parameters import Choice, Number, Parameter
from core.playground.importing import ImportedPainting, import_painting
from core.playground.painting import MAX_LINK_POINTS, MAX_POINTS, Painting, Plane
from core.setup import ModelSetup, Setup
from core.setup.playground import (
    FROM_DATASET,
    MAX_PANELS,
    PAINTED_KEY,
    PANELS,
    START,
    get_painting,
    with_stored_painting,
)
from core.study.cache import cached
from core.study.comparison import Failure, call_or_fail
from core.study.evaluator import evaluate_model, fit_model, score_training_set
from core.study.preconditions import RecoverableInputError
from core.study.session import Session
from core.study.study import Study
from core.trees.labelled_tree import LabelledTree
from core.what_if.boundaries import Boundaries, PlaneAxis, compute_boundaries, compute_node_boxes
from core.what_if.feature_ranges import rank_attributes

MAX_IMPORTED_POINTS = MAX_LINK_POINTS - 100  # so that a link still holds them after some painting
EXAMPLE_DATASET = "iris"
# Where the first primary slider hardly moves a boundary between numeric attributes.
_MAIN_PARAMETER_NAMES = {"J48": "min_leaf", "NaiveBayes": "numeric", "BayesNet": "structure"}


@dataclass(frozen=True)
class PanelResult:
    """A model's `boundaries` and accuracies. A tree model also has its `tree` and `node_boxes`."""

    boundaries: Boundaries
    training_accuracy: float
    validated_accuracy: float | None = None  # None while pending, or with fewer points than folds
    is_validation_pending: bool = False
    tree: LabelledTree | None = None
    node_boxes: FloatArray | None = None


def list_panel_models(setup: Setup) -> list[ModelSetup]:
    """Return the models of the panels. Each is the one that its own page shows."""
    kinds = [kind for kind in dict.fromkeys(setup.get_setting(PANELS)) if kind in MODELS]
    return [setup.model(kind) for kind in kinds[:MAX_PANELS] or PANELS.parameter.default]


def find_main_parameter(model: ModelSetup) -> Parameter | None:
    """Return the parameter of `model` that a panel shows: a slider if it has one, and primary ones first."""
    sliders = [item for item in model.parameters if isinstance(item, Number) and item.slider_values]
    choices = [item for item in model.parameters if isinstance(item, Choice) and item.is_primary]
    name = _MAIN_PARAMETER_NAMES.get(model.kind)
    return min([*sliders, *choices], key=lambda item: (item.name != name, not item.is_primary), default=None)


def resolve_start(study: Study) -> str:
    """Return the value of START to show. By default it is a suitable dataset that the visitor selected."""
    setup = study.setup
    if setup.dataset == PAINTED_KEY and study.source.unedited:
        return PAINTED_KEY
    if not setup.has_setting(START) and setup.dataset not in (Setup().dataset, PAINTED_KEY):
        with suppress(InputError):
            list_paintable_attributes(study)
            return FROM_DATASET
    start = setup.get_setting(START)
    return PAINTED_KEY if start == FROM_DATASET and setup.dataset == PAINTED_KEY else start


def list_paintable_attributes(study: Study) -> list[str]:
    """Return the numeric attributes of `study`, most informative first.

    Raises InputError unless there are two, and a nominal class.
    """
    names = _rank_numeric_attributes(study) if study.has_target and not study.is_numeric else []
    if len(names) < 2:
        fixed = study.setup.with_data_of(Setup(EXAMPLE_DATASET))
        raise RecoverableInputError(
            f"{study.source.title} lacks two numeric attributes and a nominal class.", {"Use Iris": fixed}
        )
    return names


@cached
def import_attributes(study: Study, x: str, y: str) -> ImportedPainting:
    """Return the attributes `x` and `y` of the prepared table of `study`, sampled to fit in a link."""
    dataset = study.encoded_dataset
    rows = dataset.target.get_labelled_rows()
    is_private = not all(source.is_public for source in (study.source, *study.others.values()))
    target = dataset.y(rows).rename(study.target_name)
    return import_painting(
        dataset.X[x].iloc[rows], dataset.X[y].iloc[rows], target, MAX_IMPORTED_POINTS, is_private
    )


@cached
def import_edited_table(study: Study) -> Painting:
    """Return the points of the painted table of `study`, after edits on the Data page."""
    match [values for _, values in study.source.table.items()]:
        case [x, y, target] if is_numeric(x) and is_numeric(y):
            return import_painting(x, y, target, MAX_POINTS, is_private=True).painting
    raise InputError("After its edits, the table no longer has two numeric attributes and a class.")


def create_painted_study(session: Session, painting: Painting) -> Study:
    """Return a study of `painting` without preparation steps, with the folds of `session`."""
    setup = Setup(PAINTED_KEY, folds=session.setup.folds, seed=session.setup.seed)
    return Study(setup, session.get_painted_source(painting), session.cache)


def select_painted_table(session: Session, setup: Setup) -> Setup:
    """Return `setup` with the painted table as its dataset, and discard that table's edits in `session`.

    If its attributes differ from those in `session.setup`, the target and the steps are reset.
    """
    session.tables.pop(PAINTED_KEY, None)
    if setup.dataset != PAINTED_KEY:
        setup = session.switch_dataset(setup, PAINTED_KEY)
    is_same_plane = get_painting(setup).plane == get_painting(session.setup).plane
    return setup if is_same_plane else setup.with_data_of(Setup(PAINTED_KEY))


def store_painting(session: Session, painting: Painting) -> None:
    """Make `painting` the painted table, and the dataset of `session`."""
    setup = with_stored_painting(session.setup, painting).with_setting(START, PAINTED_KEY)
    session.setup = select_painted_table(session, setup)


def select_start(session: Session, setup: Setup, start: str) -> Setup:
    """Return `setup` with the value `start` of START, and with the dataset that the Playground then shows."""
    setup = setup.with_setting(START, start)
    if start != FROM_DATASET:
        return select_painted_table(session, setup)
    if setup.dataset != PAINTED_KEY:
        return setup
    earlier_keys = [key for key in session.setups_by_dataset if key not in (PAINTED_KEY, Setup().dataset)]
    return session.switch_dataset(setup, earlier_keys[-1] if earlier_keys else EXAMPLE_DATASET)


def estimate_fold_seconds(study: Study, model: ModelSetup) -> float:
    """Estimate the time of one fit of `model` on `study`, from the catalogue."""
    return model.spec.seconds(study.encoded_dataset.table, len(study.classes), model.build())


@cached
def analyse_model(study: Study, model: ModelSetup, plane: Plane) -> PanelResult | Failure:
    """Fit `model` on `study`, whose points lie on `plane`. The result has no cross-validated accuracy."""
    return call_or_fail(_analyse_model, study, model, plane)


@cached
def validate_model(study: Study, model: ModelSetup, validation: Validation) -> float | Failure:
    """Return the accuracy of `model` on `study` under `validation`."""
    result = call_or_fail(evaluate_model, study, model, validation)
    return result if isinstance(result, Failure) else result.as_classification().accuracy


def _analyse_model(study: Study, model: ModelSetup, plane: Plane) -> PanelResult:
    fitted = fit_model(study, model)
    x, y = (PlaneAxis(axis.name, axis.low, axis.high) for axis in (plane.x, plane.y))
    accuracy = score_training_set(study, model).as_classification().accuracy
    result = PanelResult(compute_boundaries(fitted, x, y), accuracy)
    if isinstance(tree := getattr(fitted, "tree_", None), LabelledTree):
        return replace(result, tree=tree, node_boxes=compute_node_boxes(tree, x, y))
    return result


@cached
def _rank_numeric_attributes(study: Study) -> list[str]:
    dataset = study.encoded_dataset
    rows = dataset.target.get_labelled_rows()
    names = [name for name, values in dataset.X.items() if is_numeric(values)]
    return list(map(str, rank_attributes(dataset.X[names].iloc[rows], dataset.y(rows))))
