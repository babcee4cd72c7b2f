"""Parakeet, a token-and-duration transducer (TDT), with a beam search of our own."""
