"""Measurements. Run each from the checkout, as in ``python -m benchmarks.engine``."""
