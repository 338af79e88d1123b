"""Plots, and the explorers built from them."""
