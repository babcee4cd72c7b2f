"""Intentline: a self-hosted multilingual telephone bot."""

__version__ = "0.1.0"
__all__ = ["__version__"]
