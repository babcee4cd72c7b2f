"""Speech campaigns: who takes part, what they are asked, what they record, and the data set that results."""

__all__: list[str] = []
