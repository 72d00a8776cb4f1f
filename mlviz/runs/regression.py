"""The public functions on regression."""
