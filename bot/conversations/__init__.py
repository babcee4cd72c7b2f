"""Conversation tests: their files, running them, and making them from calls."""
