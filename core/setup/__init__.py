"""The state of a study as one immutable value. Widgets edit it, and every result derives from it."""

from core.setup import ensemble_settings as ensemble_settings
from core.setup import explore_settings as explore_settings  # importing it registers the settings
from core.setup import playground as playground
from core.setup import rule_learner_settings as rule_learner_settings
from core.setup import selection_settings as selection_settings
from core.setup import text_settings as text_settings
from core.setup.components import ModelSetup, Pairs, StepSetup, label_models, list_comparable_kinds
from core.setup.setup import Setup

__all__ = ["ModelSetup", "Pairs", "Setup", "StepSetup", "label_models", "list_comparable_kinds"]
