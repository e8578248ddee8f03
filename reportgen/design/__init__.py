"""From a formula and rows to the columns of a design matrix."""
