"""Fitting an intent model. Most of this imports torch, so a server leaves it to a child process."""
