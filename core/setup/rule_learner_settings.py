"""The settings of the Rule learners page."""

from core.parameters import Number
from core.setup.registry import Identifier, Scope, declare

LEARNER = declare("rule_learners.model", Identifier(), "rule-learners")
RULE_NUMBER = declare(  # from 1
    "rule_learners.rule",
    Number(
        name="rule",
        label="Rule",
        help="The step of covering to show.",
        default=1,
        low=1,
        high=10_000_000,
        is_integer=True,
    ),
    "rule-learners",
    Scope.DATASET,
)
