"""Read the scores that another system gave: text files, lists and matrices."""
