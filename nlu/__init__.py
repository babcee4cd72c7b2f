"""Understanding: weighted texts in, an intent and a decision out."""

__all__: list[str] = []
