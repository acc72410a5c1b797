"""The built-in datasets that tests sweep over. Wide datasets and test sets have tests of their own."""

from core.data.catalogue import datasets

_EXCLUDED = {"supermarket", "reuters-grain", *(dataset.test_set for dataset in datasets().values())}

# The image segments repeat rows of their source, and so get a warning.
DATASETS_WITHOUT_COPIES = [name for name in datasets() if not name.startswith("segment-")]
TABLES_WITHOUT_COPIES = [name for name in DATASETS_WITHOUT_COPIES if datasets()[name].kind == "table"]
SWEPT_DATASETS = [name for name in datasets() if name not in _EXCLUDED]
SWEPT_TABLES = [name for name in SWEPT_DATASETS if datasets()[name].kind == "table"]
