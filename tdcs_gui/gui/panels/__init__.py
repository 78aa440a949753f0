"""One tab each. Panels never import each other: they watch the shared state."""
