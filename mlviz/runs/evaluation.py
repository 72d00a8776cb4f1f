"""The public functions on evaluation."""
