"""Reusable widgets. They know nothing of the shared state and hold no mathematics."""
