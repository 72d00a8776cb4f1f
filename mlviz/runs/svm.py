"""The public functions on svm."""
