"""Files in, one tabular shape out, and safe files out. Nothing here knows Django."""
