"""Reads. Whatever spans several queries expects to run inside a snapshot."""
