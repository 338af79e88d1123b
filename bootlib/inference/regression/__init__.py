"""Least squares: `fit` is what users call, and `refits` is how it is bootstrapped."""
