// Exercise 2a: log(1 + exp(x)), to within 1e-5 for every x from -200 to 200.

// This overflows when x is large.
float softplus(float x) { return log(1.0 + exp(x)); }
