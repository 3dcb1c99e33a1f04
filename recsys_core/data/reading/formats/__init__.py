"""From bytes to a table of cells: one module for each kind of file."""
