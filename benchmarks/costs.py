"""Each model's estimated time for one fold, beside the measured one: python -m benchmarks.costs"""

import sys
from time import process_time

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

import core
from core.evaluation.dataset import EncodedDataset
from core.models.catalogue import MODELS, ModelKind


def build_datasets() -> dict[str, EncodedDataset]:
    flights, soybean = core.load_dataset("flights"), core.load_dataset("soybean")
    tables = {"soybean": soybean, "flights 5k": flights.head(5000), "flights 30k": flights.head(30_000)}
    datasets = {
        name: EncodedDataset.from_data(table.iloc[:, :-1], table.iloc[:, -1])
        for name, table in tables.items()
    }
    numeric_data = make_classification(5000, 20, n_informative=8, n_classes=3, flip_y=0.1, random_state=0)
    return {**datasets, "20 numbers 5k": EncodedDataset.from_data(*numeric_data)}


def measure_fold_seconds(kind: ModelKind, dataset: EncodedDataset, n_rows: int) -> float:
    rows = np.arange(n_rows, dtype=np.int32)
    start = process_time()
    dataset.predict_outputs(dataset.fit(kind.estimator(), rows[rows % 10 > 0]), rows[::10].copy())
    return process_time() - start


def main(max_seconds: float) -> None:
    cells: dict[str, dict[str, str]] = {}
    for name, dataset in build_datasets().items():
        for key, kind in MODELS.items():
            estimate = kind.seconds(dataset.table, len(set(dataset.y(dataset.table.get_all_rows()))))
            measure_fold_seconds(kind, dataset, 50)  # compiles and imports
            measured = (
                f"{measure_fold_seconds(kind, dataset, len(dataset.X)):.3f}"
                if estimate < max_seconds
                else "skipped"
            )
            cells.setdefault(name, {})[key] = f"{estimate:.3f} / {measured}"
    print("Seconds, estimated / measured", pd.DataFrame(cells).to_string(), sep="\n")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 5)
