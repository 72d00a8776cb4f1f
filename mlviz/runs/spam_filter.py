"""The public functions on spam filter."""
