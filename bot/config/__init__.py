"""What a bot's folder says: bot.yaml, its translations, and the built-in phrasebooks."""
