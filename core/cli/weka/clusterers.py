"""The runner for weka.clusterers: clusters a table, and returns Weka's text."""

import pandas as pd

from core.cli.sources import open_source
from core.cli.weka.options import extract_options
from core.clustering.catalogue import METHODS
from core.clustering.encoding import Points
from core.clustering.simple_kmeans import SimpleKMeans
from core.clustering.weka_schemes import parse_clusterer
from core.data.encoding import is_numeric
from core.data.reading import ReadOptions
from core.data.target_detection import is_quantity
from core.data.weights import drop_weights
from core.errors import InputError
from core.export.weka_clusters import format_classes_to_clusters, format_cluster_sizes, run_simple_kmeans
from core.schemes import parse_attribute_index

USAGE = """usage: glassmine weka weka.clusterers.CLASS -t FILE [-c INDEX] [THE CLUSTERER'S OPTIONS]

  -t FILE                 the instances: a file, or a built-in dataset such as iris
  -c INDEX                ignore this attribute, and evaluate classes to clusters against it
  SimpleKMeans            -N clusters, -S seed, -I iterations, -A distance function
  HierarchicalClusterer   -N clusters, -L SINGLE, COMPLETE or AVERAGE, -A distance function
"""
VALUE_FLAGS = ("-t", "-c")
_HEADING = "=== Clustering stats for training data ==="


def run(name: str, tokens: list[str]) -> str:
    """Return Weka's output for the clusterer `name`, given its general and own option `tokens`."""
    options, scheme_tokens = extract_options(tokens, VALUE_FLAGS)
    method, settings = parse_clusterer(name, scheme_tokens)
    if "-t" not in options:
        raise InputError("Name the instances with -t FILE.")
    table, y = drop_weights(open_source(options["-t"], ReadOptions()).table), None
    if "-c" in options:
        y = table.iloc[:, parse_attribute_index(options["-c"], "-c", table.shape[1])]
        if is_numeric(y) and is_quantity(y):
            raise InputError(f"-c needs a nominal class; '{y.name}' is numeric. Choose another, or omit -c.")
        table = table.drop(columns=y.name)
    clusterer = METHODS[method].estimator(**settings)
    if isinstance(clusterer, SimpleKMeans):
        text, labels = run_simple_kmeans(clusterer, Points.from_frame(table, clusterer.scaled))
    else:  # Weka numbers these clusters by their first instance
        text, labels = "", pd.factorize(clusterer.cluster_frame(table).labels)[0].astype("int32")
    sizes = format_cluster_sizes(labels)
    if y is None:
        return f"\n{text}\n\n\n\n{_HEADING}\n\nClustered Instances\n{sizes}\n\n"
    evaluation = format_classes_to_clusters(labels, y)
    return f"\n\n{_HEADING}\n\n\n{text}\n\nClustered Instances\n\n{sizes}\n\n{evaluation}\n"
