"""Decoding, encoding and clocks."""
