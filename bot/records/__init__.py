"""The stored record of each call."""
