"""The web console: one place to try a bot, read its calls, label them and train it."""
