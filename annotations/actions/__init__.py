"""Writes. Each takes the corpus lock, checks, changes and appends to the trail in one transaction."""
