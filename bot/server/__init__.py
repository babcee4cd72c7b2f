"""The HTTP and WebSocket server that a carrier talks to."""
