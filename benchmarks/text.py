"""Time and peak memory of 10-fold cross-validation on 20,000 documents. Run: python -m benchmarks.text"""

import subprocess
import sys
from time import perf_counter

import numpy as np
import pandas as pd

import core
from benchmarks import peers

DOCUMENT_COUNT, VOCABULARY_SIZE, MEAN_LENGTH = 20_000, 30_000, 40
BASES = ("bayes.NaiveBayesMultinomial", "bayes.NaiveBayes", "trees.J48", "functions.SMO")
MAX_PEAK_MEGABYTES, MIN_SPEEDUP = 1000, 2


def generate_documents() -> pd.DataFrame:
    """Return documents with Zipf-distributed words. Some frequent words are specific to one class."""
    generator = np.random.default_rng(0)
    frequencies = 1 / np.arange(1, VOCABULARY_SIZE + 1)
    labels, lengths = (
        generator.integers(2, size=DOCUMENT_COUNT),
        generator.poisson(MEAN_LENGTH, DOCUMENT_COUNT),
    )
    words = generator.choice(VOCABULARY_SIZE, lengths.sum(), p=frequencies / frequencies.sum())
    is_specific = (words % 10 == 9) & (np.repeat(labels, lengths) == 1) & (generator.random(len(words)) < 0.9)
    words[is_specific] += VOCABULARY_SIZE
    texts = [" ".join(f"w{word}" for word in part) for part in np.split(words, lengths.cumsum()[:-1])]
    return pd.DataFrame({"text": texts, "class": np.array(["ham", "spam"])[labels]}, dtype="category")


def create_scheme(base: str) -> str:
    """Return the Weka line of the classifier `base` on word vectors."""
    word_vector = "weka.filters.unsupervised.attribute.StringToWordVector"
    return f"meta.FilteredClassifier -F {word_vector} -W weka.classifiers.{base}"


def measure_model(base: str) -> None:
    """Print the time of `base` and the peak memory of this process. For the first of BASES, time Weka too."""
    import resource  # POSIX only

    table = generate_documents()
    sample = table.head(50).astype(str)
    core.cross_validate(
        core.from_weka(create_scheme(base)), sample[["text"]], sample["class"]
    )  # loads kernels
    start = perf_counter()
    try:
        result = core.cross_validate(core.from_weka(create_scheme(base)), table[["text"]], table["class"])
        outcome = f"{result.as_classification().n_correct:,} correct"
    except core.InputError as error:
        outcome = f"refused: {error}"
    seconds = perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{base}: {seconds:.1f} s, {megabytes:,.0f} MB (target {MAX_PEAK_MEGABYTES:,}), {outcome}", flush=True
    )
    if base == BASES[0] and (weka := peers.time_weka(create_scheme(base), table, string_columns=["text"])):
        print(
            f"  Weka: {weka[0]:.1f} s, {weka[1]:,} correct; {weka[0] / seconds:.1f}x (target {MIN_SPEEDUP}x)"
        )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure_model(sys.argv[1])
    else:
        for name in BASES:  # a process each, so that the peaks are separate
            subprocess.run([sys.executable, "-m", "benchmarks.text", name], check=True)
