"""A campaign as a data set, and the list of whom to pay. The two share no identifier."""
