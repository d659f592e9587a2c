// 1 for a row whose two nearest nodes are not adjacent, which is a topographic error. A row may have no node.
float kernel(int row) { return float(best(row) >= 0 && separation(best(row), second(row)) > adjacent); }
