"""Audio, carriers' wire protocols, and the line that a dialogue talks over."""

__all__: list[str] = []
