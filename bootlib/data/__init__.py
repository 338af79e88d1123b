"""The shipped data sets, and readers for your own tables and prices."""
