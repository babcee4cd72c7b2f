"""The steps of bot.yaml: checking them before any call, and running them."""
