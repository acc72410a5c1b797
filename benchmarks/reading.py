"""Time read_table against pandas.read_csv on the same rows. Run: python -m benchmarks.reading"""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from core.data.reading import read_table
from core.export.tables import to_arff

ROW_COUNT = 200_000
REPEAT_COUNT = 7


def generate_tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    decimals = {f"x{i}": rng.normal(size=ROW_COUNT).round(4) for i in range(4)}
    counts = {f"n{i}": rng.integers(0, 1000, ROW_COUNT) for i in range(2)}
    labels = {f"c{i}": rng.choice(["red", "green", "sky blue"], ROW_COUNT) for i in range(4)}
    mixed = pd.DataFrame(decimals | counts | labels)
    return {
        "mixed": mixed,
        "numbers": pd.DataFrame(rng.normal(size=(ROW_COUNT, 10))).add_prefix("x"),
        "words": pd.DataFrame(labels),
        "5% missing": mixed.mask(rng.random(mixed.shape) < 0.05),
        "unique names": mixed.assign(name=[f"Person {i}" for i in rng.permutation(ROW_COUNT)]),
    }


def measure_best_times(read: Callable[[io.BytesIO], object], content: bytes) -> tuple[float, float]:
    """Return the minimum wall-clock time and the minimum CPU time of `read`, in milliseconds."""
    wall_times, cpu_times = [], []
    for _ in range(REPEAT_COUNT):
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        read(io.BytesIO(content))
        wall_times.append(time.perf_counter() - wall_start)
        cpu_times.append(time.process_time() - cpu_start)
    return 1000 * min(wall_times), 1000 * min(cpu_times)


def main() -> None:
    print(f"{ROW_COUNT:,} rows; milliseconds, and times as long as pandas.read_csv on the clean CSV")
    for name, table in generate_tables().items():
        csv = table.to_csv(index=False).encode()
        files = {"CSV": csv, "ARFF": to_arff(table)}
        if name == "mixed":
            files["CSV 1,5;2,5"] = table.to_csv(index=False, sep=";", decimal=",").encode()
            files["CSV, titled"] = b"Survey of 2024\n\n" + csv + b"\nSource: made up\n"
        pandas_wall_ms, pandas_cpu_ms = measure_best_times(pd.read_csv, csv)
        print(f"{name}: pandas clock {pandas_wall_ms:.0f}, CPU {pandas_cpu_ms:.0f}")
        for kind, content in files.items():
            wall_ms, cpu_ms = measure_best_times(read_table, content)
            print(
                f"  {kind:12} clock {wall_ms:4.0f} ({wall_ms / pandas_wall_ms:.1f}x)"
                f"   CPU {cpu_ms:4.0f} ({cpu_ms / pandas_cpu_ms:.1f}x)"
            )


if __name__ == "__main__":
    main()
