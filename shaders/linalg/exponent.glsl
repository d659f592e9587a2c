// floor(log2(|x|)), from the bits. Zero and the subnormal numbers get one that is far below any other.
float exponent_of(Real x) { return biased_exponent(x) == 0 ? -10000.0 : float(biased_exponent(x) - BIAS); }
