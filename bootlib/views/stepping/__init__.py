"""The panels of `explore.steps`: a sample, one resample of it, and the pile of replicates."""
