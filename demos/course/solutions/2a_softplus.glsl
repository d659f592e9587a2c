// Exercise 2a: log(1 + exp(x)), to within 1e-5 for every x from -200 to 200.

// Taking out the larger of 1 and exp(x) leaves an exponent that is never positive.
float softplus(float x) { return max(x, 0.0) + log(1.0 + exp(-abs(x))); }
