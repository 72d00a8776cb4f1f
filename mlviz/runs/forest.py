"""The public functions on forest."""
