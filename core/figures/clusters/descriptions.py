"""Sentences that describe a clustering's input, its result and its iterations."""

from core.clustering.result import format_cluster_name
from core.formatting import format_count, format_list, format_number, truncate
from core.study.clustering import ClusterAnalysis

MAX_LISTED_SIZES = 5


def describe_result(analysis: ClusterAnalysis) -> str:
    """Return the number and sizes of the clusters of `analysis`."""
    clustering, title, n_instances = analysis.clustering, analysis.spec.title, len(analysis.points)
    instances = f"{n_instances:,} instances"
    if n_instances < len(analysis.all_points):
        instances = f"a sample of {instances}"
    if not clustering.n_clusters:
        return f"{title} finds only noise in {instances}. {analysis.spec.noise_advice}".strip()
    sizes = [f"{size:,}" for size in clustering.sizes]
    size_text = f"the largest of {sizes[0]}"
    if len(sizes) <= MAX_LISTED_SIZES:
        size_text = f"of {format_list(sizes, MAX_LISTED_SIZES)}"
    noise = f", and leaves {clustering.n_noise:,} as noise" if clustering.n_noise else ""
    return f"{title} partitions {instances} into {format_count(len(sizes), 'cluster')}, {size_text}{noise}."


def describe_input(analysis: ClusterAnalysis) -> str:
    """Return which attributes, preparation steps and instances `analysis` uses."""
    study = analysis.unsupervised_study
    attributes = format_count(analysis.select_attributes(study.table).shape[1], "attribute")
    if not study.has_target:
        sentences = [f"Clustered on {attributes}, with no target."]
    elif analysis.uses_target:
        sentences = [f"Clustered on {attributes}, including the target ({truncate(study.target_name)})."]
    else:
        sentences = [f"Clustered on {attributes}, ignoring the target ({truncate(study.target_name)})."]
    if step_numbers := [str(index + 1) for index in sorted(analysis.skipped_steps)]:
        steps = f"step {step_numbers[0]} is"
        if len(step_numbers) > 1:
            steps = f"steps {format_list(step_numbers)} are"
        sentences.append(f"Preparation {steps} skipped here for depending on a target.")
    n_instances = len(study.table)
    if analysis.is_sampled and len(analysis.points) < n_instances:
        sentences.append(
            f"{analysis.spec.title} needs all pairwise distances, which for {n_instances:,} instances is "
            f"{n_instances * (n_instances - 1) // 2:,} pairs, so it takes a random sample. "
            "k-means takes them all."
        )
    return " ".join(sentences)


def describe_iteration(analysis: ClusterAnalysis, index: int) -> str:
    """Return what the iteration of `analysis` at `index` changed. Index 0 is the initial state."""
    clustering, text = analysis.clustering, analysis.spec.iteration_text
    current, last_index = clustering.iterations[index], len(clustering.iterations) - 1
    score = format_number(current.score, 5)
    if index:
        previous = clustering.iterations[index - 1]
        update = text.update
        if current.medoids is not None and previous.medoids is not None:
            for label in (current.medoids != previous.medoids).nonzero()[0][:1]:
                old, new = analysis.row_numbers[[previous.medoids[label], current.medoids[label]]]
                update += f" (instance {new} for {old}, in cluster {format_cluster_name(label)})"
        reassigned = format_count(current.n_reassigned, "instance") if current.n_reassigned else "no instance"
        previous_score = format_number(previous.score, 5)
        change = f"stayed at {score}" if previous_score == score else f"went from {previous_score} to {score}"
        sentences = [
            f"Iteration {index} of {last_index}: {update}, and {reassigned} changed cluster.",
            f"The {text.score} {change}.",
        ]
    else:
        sentences = [f"Initialisation: {text.initialisation}.", f"The {text.score} is {score}."]
    if index == last_index:
        sentences.append(
            text.convergence if clustering.converged else "It reached the iteration limit before converging."
        )
    if n_training := clustering.n_training_instances:
        sentences.append(f"The model is fitted to {n_training:,} random instances, and then assigns all.")
    return " ".join(sentences)
