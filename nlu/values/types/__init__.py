"""One file for each type of value."""
