"""Twilio Programmable Voice with bidirectional Media Streams."""
