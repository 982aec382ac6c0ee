"""Pages. A view parses, calls an action or a query, and renders."""
