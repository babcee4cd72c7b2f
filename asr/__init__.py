"""Voice activity and speech recognition: audio in, weighted hypotheses out."""

__all__: list[str] = []
