"""The catalogue of preparation steps, by the key that links and setup files store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from core.errors import InputError
from core.parameters import resolve_attributes
from core.prepare.base import Step
from core.prepare.categories import GroupCategories, OwnCuts
from core.prepare.columns import ChooseColumns, MergeColumns, NewColumn, RenameColumns
from core.prepare.conversion import NominalToBinary, NumericToNominal
from core.prepare.discretise import Discretise
from core.prepare.feature_selection import PrincipalComponents, SelectColumns
from core.prepare.formula import Formula
from core.prepare.imputation import FillMissing
from core.prepare.integration import Append, Join
from core.prepare.model_attributes import AddCluster, AddPrediction
from core.prepare.noise import AddNoise
from core.prepare.outliers import DropOutliers
from core.prepare.redundancy import DropRedundant
from core.prepare.resampling import BalanceClasses, Resample, Undersample
from core.prepare.row_filters import (
    DropDuplicates,
    DropMissing,
    FilterRows,
    SampleRows,
    ShuffleRows,
    SliceRows,
)
from core.prepare.scaling import ConvertUnits, Normalise
from core.prepare.smoothing import SmoothByBins, SmoothByRegression
from core.prepare.smote import Smote
from core.prepare.word_vector import WordVector
from core.selection.weka_schemes import EVALUATORS

GROUPS = MISSING, NOISE, INTEGRATION, TRANSFORMATION, REDUCTION, SAMPLING = (
    "Missing values",
    "Noise",
    "Integration",
    "Transformation",
    "Reduction",
    "Sampling",
)


@dataclass(frozen=True)
class StepKind:
    """A catalogue entry: the stored `key`, the menu `group`, the `title`, and the `step` class.

    `formulas` is LaTeX, and `weka_filters` names the nearest filter in Weka. Each is one string, or a mapping
    from the step's `method` to a string.
    """

    key: str
    group: str
    title: str
    step: type[Step]
    formulas: str | Mapping[str, str] = field(hash=False)
    weka_filters: str | Mapping[str, str] = field(default="", hash=False)

    @property
    def weka_names(self) -> list[str]:
        """The class names of Weka's nearest filters, for all methods."""
        filters = [self.weka_filters] if isinstance(self.weka_filters, str) else self.weka_filters.values()
        return list(dict.fromkeys(word for text in filters for word in text.split() if word[0].isupper()))

    @property
    def menu_label(self) -> str:
        """The title with Weka's names, so that a search finds either."""
        return f"{self.title} ({', '.join(self.weka_names)})" if self.weka_names else self.title

    def get_formula(self, step: Step | None = None) -> str:
        """Return the formula for the method of `step`, or for the default method."""
        return self._select_for_method(self.formulas, step)

    def get_weka_filter(self, step: Step | None = None) -> str:
        """Return Weka's nearest filter for the method of `step`, or the default method, if any."""
        return self._select_for_method(self.weka_filters, step)

    def _select_for_method(self, texts: str | Mapping[str, str], step: Step | None) -> str:
        if isinstance(texts, str):
            return texts
        return texts.get((step or self.step()).get_params()["method"], "")


_KINDS = (
    StepKind(
        "drop_missing",
        MISSING,
        "Drop incomplete instances",
        DropMissing,
        r"\text{keep instance } i \iff x_{ij} \text{ is not missing, for every selected } j",
        weka_filters="RemoveWithValues",
    ),
    StepKind(
        "fill_missing",
        MISSING,
        "Impute missing values",
        FillMissing,
        {
            "mean": r"x' = \bar{x} = \frac{1}{n} \sum_i x_i",
            "median": r"x' = \operatorname{median}(x_1, \dots, x_n)",
            "mode": r"x' = \arg\max_v \, \#\{i : x_i = v\}",
            "constant": r"x' = c",
            "random": r"x' = x_i, \quad i \text{ drawn at random from the observed values}",
            "class_mean": r"x' = \begin{cases} \bar{x}_c & \text{training instance of class } c \\ "
            r"\bar{x} & \text{test instance} \end{cases}",
            "model": r"x' = \operatorname{tree}(\text{the other attributes, without the class})",
        },
        weka_filters={"mean": "ReplaceMissingValues", "constant": "ReplaceMissingWithUserConstant"},
    ),
    StepKind(
        "smooth_bins",
        NOISE,
        "Smooth by binning",
        SmoothByBins,
        {
            "mean": r"x' = \frac{1}{|B|} \sum_{v \in B} v, \quad B \text{ the bin of } x",
            "median": r"x' = \operatorname{median}(B), \quad B \text{ the bin of } x",
            "boundary": r"x' = \begin{cases} \min B & x - \min B \le \max B - x \\ "
            r"\max B & \text{otherwise} \end{cases}",
        },
    ),
    StepKind(
        "smooth_regression",
        NOISE,
        "Smooth by regression",
        SmoothByRegression,
        r"x' = b_0 + b_1 z_1 + \dots + b_k z_k",
    ),
    StepKind(
        "outliers",
        NOISE,
        "Drop outliers from training",
        DropOutliers,
        {
            "deviation": r"\text{drop if } |x - \bar{x}| > k \, s",
            "quartiles": r"\text{drop if } x < Q_1 - k (Q_3 - Q_1) \text{ or } x > Q_3 + k (Q_3 - Q_1)",
            "clusters": r"\text{drop if } d > \bar{d} + k \, s_d, \quad d = \min_c \lVert z - \mu_c \rVert",
        },
        weka_filters={"quartiles": "InterquartileRange"},
    ),
    StepKind(
        "duplicates",
        NOISE,
        "Drop duplicate instances",
        DropDuplicates,
        r"\text{drop instance } i \iff x_i = x_h \text{ for some } h < i",
        weka_filters="RemoveDuplicates",
    ),
    StepKind(
        "noise",
        NOISE,
        "Add noise to training",
        AddNoise,
        r"\text{in } p\% \text{ of instances: } x' \ne x \text{ at random if nominal, } "
        r"x' = x + \varepsilon, \ \varepsilon \sim N(0, s^2) \text{ if numeric}",
        weka_filters="AddNoise",
    ),
    StepKind("append", INTEGRATION, "Append a second table", Append, r"T' = T \uplus S"),
    StepKind("join", INTEGRATION, "Join a second table", Join, r"T' = T \bowtie_{\text{key}} S"),
    StepKind(
        "convert_units",
        INTEGRATION,
        "Convert units",
        ConvertUnits,
        r"x' = a \, x + b",
        weka_filters="MathExpression",
    ),
    StepKind(
        "redundant",
        INTEGRATION,
        "Drop redundant attributes",
        DropRedundant,
        r"r = \frac{\operatorname{cov}(a, b)}{s_a s_b} \qquad "
        r"V = \sqrt{\frac{\chi^2}{n \, (\min(k_a, k_b) - 1)}}",
    ),
    StepKind(
        "normalise",
        TRANSFORMATION,
        "Normalise",
        Normalise,
        {
            "min_max": r"x' = \frac{x - \min}{\max - \min} \, (\text{high} - \text{low}) + \text{low}",
            "z_score": r"x' = \frac{x - \bar{x}}{s}, \quad s^2 = \frac{\sum_i (x_i - \bar{x})^2}{n - 1}",
            "decimal": r"x' = \frac{x}{10^j}, \quad j \ge 0 \text{ the smallest with } \max |x'| < 1",
            "centre": r"x' = x - \bar{x}",
        },
        weka_filters={"min_max": "Normalize", "z_score": "Standardize", "centre": "Center"},
    ),
    StepKind(
        "discretise",
        TRANSFORMATION,
        "Discretise",
        Discretise,
        {
            "width": r"c_i = \text{min} + i \, \frac{\max - \min}{k}",
            "frequency": r"\#\{x \le c_i\} \approx i \, \frac{n}{k}",
            "sequential": r"|B_i| \approx \frac{n - |B_1| - \dots - |B_{i-1}|}{k - i + 1}",
            "clusters": r"c_i = \frac{\mu_i + \mu_{i+1}}{2}, \quad \mu \text{ the k-means centroids}",
            "mdl": r"\text{cut while } n \cdot \text{Gain} > \log_2 (n - 1) + \log_2 (3^k - 2)"
            r" - k H + k_1 H_1 + k_2 H_2",
        },
        weka_filters={"width": "Discretize", "sequential": "Discretize -F", "mdl": "supervised Discretize"},
    ),
    StepKind(
        "own_cuts",
        TRANSFORMATION,
        "Discretise at custom cut points",
        OwnCuts,
        {
            "below": r"x' = \text{label}_i \iff c_{i-1} < x \le c_i",
            "above": r"x' = \text{label}_i \iff c_{i-1} \le x < c_i",
            "mixed": r"x' = \text{label}_i \iff x \text{ lies between } c_{i-1} \text{ and } c_i",
        },
    ),
    StepKind(
        "group_categories",
        TRANSFORMATION,
        "Merge or rename values",
        GroupCategories,
        r"x' = \text{new name}(x)",
        weka_filters="RenameNominalValues",
    ),
    StepKind(
        "new_column",
        TRANSFORMATION,
        "Derive an attribute",
        NewColumn,
        {"add": "x' = a + b", "sub": "x' = a - b", "mul": r"x' = a \times b", "truediv": r"x' = a \div b"},
    ),
    StepKind(
        "formula",
        TRANSFORMATION,
        "Apply a formula",
        Formula,
        {"add": r"x' = f(a_1, \dots, a_m)", "replace": r"x' = f(x, \min, \max, \bar{x}, s, \dots)"},
        weka_filters={"add": "AddExpression", "replace": "MathExpression"},
    ),
    StepKind(
        "to_binary",
        TRANSFORMATION,
        "Nominal to binary",
        NominalToBinary,
        {
            "indicators": r"x'_v = \begin{cases} 1 & x = v \\ 0 & \text{otherwise} \end{cases}",
            "ordered": r"x'_i = 1 \iff x \in \{v_{i+1}, \dots, v_k\}, \quad "
            r"\bar{y}_{v_1} \le \dots \le \bar{y}_{v_k}",
        },
        weka_filters={"indicators": "NominalToBinary", "ordered": "supervised NominalToBinary"},
    ),
    StepKind(
        "to_nominal",
        TRANSFORMATION,
        "Numeric to nominal",
        NumericToNominal,
        r"\text{values}(x') = \{x_1, \dots, x_n\}",
        weka_filters="NumericToNominal",
    ),
    StepKind(
        "add_cluster",
        TRANSFORMATION,
        "Add a cluster",
        AddCluster,
        r"x' = \arg\min_c \, d(x, \mu_c), \quad \mu \text{ the k-means centroids}",
        weka_filters="AddCluster",
    ),
    StepKind(
        "add_prediction",
        TRANSFORMATION,
        "Add a prediction",
        AddPrediction,
        r"x' = \begin{cases} f_{-j}(x) & \text{training instance in inner fold } j \\ "
        r"f(x) & \text{test instance} \end{cases}",
        weka_filters="AddClassification",
    ),
    StepKind(
        "rename",
        TRANSFORMATION,
        "Rename attributes",
        RenameColumns,
        r"\text{old name} \to \text{new name}",
        weka_filters="RenameAttribute",
    ),
    StepKind(
        "word_vector",
        TRANSFORMATION,
        "Text to word vectors",
        WordVector,
        r"x_{dw} = \text{tf}(w, d), \quad \text{or } \text{tf}(w, d) \, \ln \frac{n}{n_w} \text{ for TF-IDF}",
        weka_filters="StringToWordVector",
    ),
    StepKind(
        "choose_columns",
        REDUCTION,
        "Drop or keep attributes",
        ChooseColumns,
        {"drop": r"A' = A \setminus \text{selected}", "keep": r"A' = \text{selected} \cup \{\text{target}\}"},
        weka_filters={"drop": "Remove", "keep": "Remove -V or Reorder"},
    ),
    StepKind(
        "merge_columns",
        REDUCTION,
        "Merge attributes",
        MergeColumns,
        {
            "combination": r"x' = (x_1, \dots, x_k)",
            "sum": r"x' = x_1 + \dots + x_k",
            "mean": r"x' = \frac{x_1 + \dots + x_k}{k}",
            "first": r"x' = \text{the first non-missing of } x_1, \dots, x_k",
        },
        weka_filters={"combination": "CartesianProduct"},
    ),
    StepKind(
        "select_columns",
        REDUCTION,
        "Select attributes",
        SelectColumns,
        {
            "gain": r"\text{Gain}(A) = H(C) - \sum_v \frac{n_v}{n} \, H(C \mid A = v)",
            "gain_ratio": r"\text{Gain ratio}(A) = \frac{H(C) - H(C \mid A)}{H(A)}",
            "chi_square": r"\chi^2 = \sum_{v, c} \frac{(O_{vc} - E_{vc})^2}{E_{vc}}",
            "tree": r"\text{score}(A) \propto \sum_{t \text{ splits on } A} n_t \, \text{Gain}_t",
            "correlation": r"r = \frac{\operatorname{cov}(A, C)}{s_A s_C}",
            "relief": r"W(A) = \overline{\text{diff}}(A, \text{misses})"
            r" - \overline{\text{diff}}(A, \text{hits})",
            "uncertainty": r"\text{SU}(A, C) = \frac{2 \, (H(C) - H(C \mid A))}{H(A) + H(C)}",
            "one_r": r"\text{score}(A) = \text{accuracy of OneR on } A",
            "cfs": r"\text{Merit}(S) = \frac{\sum_a r(a, C)}{\sqrt{k + 2 \sum_{a < b} r(a, b)}}",
            "wrapper": r"\text{Merit}(S) = \text{the model's cross-validated score on } S",
        },
        weka_filters={method: f"AttributeSelection -E {name}" for name, method in EVALUATORS.items()},
    ),
    StepKind(
        "pca",
        REDUCTION,
        "Principal components (PCA)",
        PrincipalComponents,
        r"\text{PC}_i = w_i \cdot z, \quad \operatorname{cov}(z) \, w_i = \lambda_i w_i",
        weka_filters="PrincipalComponents",
    ),
    StepKind(
        "filter",
        REDUCTION,
        "Filter instances",
        FilterRows,
        r"T' = \{\text{instances of } T \text{ that meet the condition}\}",
        weka_filters="RemoveWithValues",
    ),
    StepKind(
        "sample",
        SAMPLING,
        "Sample instances",
        SampleRows,
        {
            "plain": r"n' = \frac{p}{100} \, n",
            "stratified": r"n'_c = \frac{p}{100} \, n_c \quad \text{for each class } c",
        },
        weka_filters={
            "plain": "Resample -no-replacement",
            "stratified": "supervised Resample -no-replacement",
        },
    ),
    StepKind(
        "shuffle",
        SAMPLING,
        "Shuffle instances",
        ShuffleRows,
        r"\text{for } i = n, \dots, 2: \text{ swap instance } i \text{ with a random } j \le i",
        weka_filters="Randomize",
    ),
    StepKind(
        "slice",
        SAMPLING,
        "Select by position",
        SliceRows,
        {
            "percent": r"\text{select instance } i \iff i \le \operatorname{round}(\frac{p}{100} \, n)",
            "range": r"\text{select instance } i \iff i \in \text{positions}",
        },
        weka_filters={"percent": "RemovePercentage", "range": "RemoveRange"},
    ),
    StepKind(
        "resample",
        SAMPLING,
        "Resample training",
        Resample,
        {
            "plain": r"n' = \left\lfloor \frac{p}{100} \, n \right\rfloor",
            "by_class": r"n'_c = \left\lfloor \frac{p}{100} \left( (1 - b) \, n_c + b \, \frac{n}{k} \right) "
            r"\right\rfloor \quad \text{for each of the } k \text{ classes}",
        },
        weka_filters={"plain": "Resample", "by_class": "supervised Resample"},
    ),
    StepKind(
        "undersample",
        SAMPLING,
        "Undersample",
        Undersample,
        r"n'_c = \min(n_c, \ \text{ratio} \times \min_d n_d, \ \text{maximum})",
        weka_filters="SpreadSubsample",
    ),
    StepKind(
        "smote",
        SAMPLING,
        "Oversample synthetically",
        Smote,
        r"x' = x + u \, (z - x), \quad z \text{ a near neighbour of } x \text{ in its class}, "
        r"\ u \sim U(0, 1)",
        weka_filters="SMOTE",
    ),
    StepKind(
        "balance",
        SAMPLING,
        "Balance class weights",
        BalanceClasses,
        r"w' = w \, \frac{W}{k \, W_c} \quad \text{for an instance of class } c",
        weka_filters="ClassBalancer",
    ),
)
STEPS: Mapping[str, StepKind] = {kind.key: kind for kind in _KINDS}


def make_step(key: str, settings: Mapping[str, Any] | None = None) -> Step:
    """Create an unfitted step whose `get_params()` are validated, hashable and JSON-serialisable.

    Parameters
    ----------
    key : str
        A key of `STEPS`, such as "discretise".
    settings : mapping, optional
        Parameter values by name. An omitted or blank one is chosen to suit the table at fit time.
    """
    if key not in STEPS:
        raise InputError(f"There is no preparation step called {key!r}. Use one of: {', '.join(STEPS)}.")
    step = STEPS[key].step(**(settings or {}))
    return step.set_params(**resolve_attributes(step.parameters, step))


def get_step_kind(step: Step) -> StepKind:
    """Return the catalogue entry of `step`. A step outside the catalogue is named after its class."""
    name = type(step).__name__
    return next(
        (kind for kind in STEPS.values() if type(step) is kind.step), StepKind(name, "", name, type(step), "")
    )
