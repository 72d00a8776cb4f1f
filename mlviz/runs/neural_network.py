"""The public functions on neural network."""
