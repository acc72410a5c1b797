"""Every benchmark, one after another: python -m benchmarks"""

import subprocess
import sys

for name in (
    "models",
    "tree_family",
    "filters",
    "selection",
    "text",
    "reading",
    "itemsets",
    "mining",
    "dragging",
    "latency",
    "widgets",
    "interfaces",
    "launch",
    "classroom",
    "growth",
    "uploads",
):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
