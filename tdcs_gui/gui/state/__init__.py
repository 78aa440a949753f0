"""The shared state that panels watch, and the work that changes it."""
