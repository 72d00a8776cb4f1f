"""The public functions on impurity."""
