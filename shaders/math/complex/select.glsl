// Choosing between complex numbers. They are converted part by part.

Complex tx_where(bool condition, Complex a, Complex b) { return condition ? a : b; }
