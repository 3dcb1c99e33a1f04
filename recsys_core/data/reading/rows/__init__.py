"""Which rows are kept, and how repeats are merged."""
