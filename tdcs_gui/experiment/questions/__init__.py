"""Questions that one click answers, each by an experiment of its own."""
