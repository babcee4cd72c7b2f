"""The campaign files in a bot's folder, and what a server needs to run them."""
