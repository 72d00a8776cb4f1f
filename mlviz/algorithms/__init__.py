"""The learning itself: arrays in, recorded steps out. Only numpy and the standard library."""
