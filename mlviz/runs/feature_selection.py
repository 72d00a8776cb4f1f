"""The public functions on feature selection."""
