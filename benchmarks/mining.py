"""SimpleKMeans, Apriori and FPGrowth against Weka's, at 5,000 rows: python -m benchmarks.mining"""

import core
from benchmarks.commands import compare_commands

ROW_COUNT = 5_000
COMMANDS = {  # by the built-in dataset that is resampled
    "credit-g": ["weka.clusterers.SimpleKMeans -t {file} -N 5"],
    "vote": ["weka.associations.Apriori -t {file}", "weka.associations.FPGrowth -t {file}"],
    "supermarket": ["weka.associations.Apriori -t {file}", "weka.associations.FPGrowth -t {file}"],
}


def main() -> None:
    for dataset, commands in COMMANDS.items():
        table = core.load_dataset(dataset).sample(ROW_COUNT, replace=True, random_state=0, ignore_index=True)
        print(dataset)
        compare_commands(commands, table, budget=1)


if __name__ == "__main__":
    main()
