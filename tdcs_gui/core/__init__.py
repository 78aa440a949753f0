"""Mathematics: tensor algebra, eigenproblems, graphs, metrics and the methods."""
