"""Recognition and classification for all calls: one queue in front of one worker."""
