"""Exercise checkers and the command line."""
