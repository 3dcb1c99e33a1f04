"""From bytes to a data set, and from a data set to a split."""
