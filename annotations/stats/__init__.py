"""Statistics: counts in, figures out. Nothing here knows Django."""
