"""The public functions on descent."""
