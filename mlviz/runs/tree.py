"""The public functions on tree."""
