"""One queue of things for people to label, and the training data that comes of it."""
