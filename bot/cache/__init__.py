"""The user's cache of downloaded and converted models."""
