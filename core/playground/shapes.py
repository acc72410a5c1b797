"""Generated two-dimensional datasets.

A link stores only a shape's parameters, so the points that they give must never change. Hence RandomState,
whose stream NumPy guarantees. Point i depends only on the seed and i, so a larger size moves no point.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.data.encoding import FloatArray
from core.playground.painting import MAX_POINTS, Painting, Plane

MAX_DEVIATION = 0.4  # of the noise at 100%, on a square from -1 to 1

# From the point indices and two uniform numbers each, to positions as complex numbers, and labels.
Generator = Callable[[np.ndarray, FloatArray, FloatArray], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Shape:
    """A shape's `title`, and the function that `generate`s its points without noise."""

    title: str
    generate: Generator


def _generate_blobs(indices: np.ndarray, u: FloatArray, v: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels = indices % 3
    centres = 0.5 * np.exp(2j * np.pi * (labels / 3 + 0.3))
    return centres + 0.13 * np.sqrt(-2 * np.log1p(-u)) * np.exp(2j * np.pi * v), labels


def _generate_xor(indices: np.ndarray, u: FloatArray, v: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels, x_signs = indices % 2, indices // 2 % 2 * 2 - 1
    return x_signs * (0.05 + 0.8 * u + 1j * (1 - 2 * labels) * (0.05 + 0.8 * v)), labels


def _generate_circles(indices: np.ndarray, u: FloatArray, v: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels = indices % 2
    return (0.3 + 0.42 * labels + 0.06 * v) * np.exp(2j * np.pi * u), labels


def _generate_moons(indices: np.ndarray, u: FloatArray, v: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels = indices % 2
    radii = 0.96 + 0.08 * v
    upper = 0.53 * (radii * np.cos(np.pi * u) - 0.5) + 0.8j * (radii * np.sin(np.pi * u) - 0.25)
    return (1 - 2 * labels) * upper, labels


def _generate_spiral(indices: np.ndarray, u: FloatArray, _: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels, distances = indices % 2, np.sqrt(u)
    return (0.03 + 0.85 * distances) * np.exp(1j * np.pi * (2.6 * distances + labels)), labels


def _generate_diagonal(indices: np.ndarray, u: FloatArray, v: FloatArray) -> tuple[np.ndarray, np.ndarray]:
    labels = indices % 2
    above = 1.66 * (np.minimum(u, v) + 1j * np.maximum(u, v)) - 0.86 - 0.8j
    return np.where(labels, 1j * above.conjugate(), above), labels


SHAPES = {
    "moons": Shape("Moons", _generate_moons),
    "blobs": Shape("Blobs", _generate_blobs),
    "xor": Shape("XOR", _generate_xor),
    "circles": Shape("Circles", _generate_circles),
    "spiral": Shape("Spiral", _generate_spiral),
    "diagonal": Shape("Diagonal", _generate_diagonal),
}


@lru_cache(maxsize=64)
def generate_shape(shape: str, size: int, noise_percent: float, seed: int) -> Painting:
    """Return `size` points of the key `shape` of SHAPES, moved by normal noise."""
    rng = np.random.RandomState(seed)
    u, v = rng.random_sample((2, MAX_POINTS))[:, :size]
    noise = rng.standard_normal((2, MAX_POINTS))[:, :size] * MAX_DEVIATION * noise_percent / 100
    positions, labels = SHAPES[shape].generate(np.arange(size), u, v)
    coordinates = np.array([positions.real, positions.imag]) + noise
    x, y = 5 * (2 - np.abs((coordinates + 1) % 4 - 2))  # reflected at the edges, where clipping would pile up
    return Painting.from_values(x, y, labels, Plane())
