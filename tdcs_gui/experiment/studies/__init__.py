"""The same methods on several databases."""
