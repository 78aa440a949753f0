"""One preset per experiment of the two papers."""
