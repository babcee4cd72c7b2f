"""What a bot keeps: one database, and audio files beside it."""
