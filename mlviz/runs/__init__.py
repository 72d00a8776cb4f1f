"""A Dataset and settings in, a typed run out: with names, `to_frame` and `predict`."""
