"""Every view and setting that a lesson file can name."""

from core.lessons import settings
from pages.views.lessons import bayes, compare, rules, tables, trees

VIEWS = tables.VIEWS | bayes.VIEWS | trees.VIEWS | compare.VIEWS | rules.VIEWS
SETTINGS = settings.SETTINGS | trees.SETTINGS | compare.SETTINGS | rules.SETTINGS
