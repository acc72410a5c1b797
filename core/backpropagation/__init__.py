"""The kernels that train a multilayer perceptron."""
