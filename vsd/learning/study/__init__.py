"""`vsd experiment`: the paper's tables, and the studies that it left for later."""
