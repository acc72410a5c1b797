import numpy as np

from core.figures.point_thinning import thin_points


def test_thinning_retains_the_first_coincident_point_of_each_group():
    x, groups = np.tile([0.0, 1.0, 2.0], 100), np.arange(300) // 150
    assert thin_points(x, x, groups).tolist() == [0, 1, 2, 150, 151, 152]


def test_dense_regions_are_thinned_and_isolated_points_are_retained():
    x, y = np.random.default_rng(0).random((2, 20_000))
    x[-1], y[-1] = 1.5, 1.5
    indices = thin_points(x, y, max_points=500)
    assert 100 < len(indices) <= 500 and indices[-1] == 19_999
