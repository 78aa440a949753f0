"""The Training tab: choose methods, watch them converge, and replay."""
