"""Coding rules: their labels, revisions and differences. Nothing here knows Django."""
