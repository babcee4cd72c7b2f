"""The routing dialogue, and the words that it speaks and listens for."""
