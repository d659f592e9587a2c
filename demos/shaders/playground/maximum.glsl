// A reducer may be one function. The order in which
// it meets the values must not matter.
float combine(float a, float b) { return max(a, b); }
