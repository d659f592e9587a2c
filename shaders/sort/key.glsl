// The order of a selection as integers: the least key belongs to the element that comes first. Every NaN has the same
// key, and so have the two zeros.
#include "math/ordering.glsl"

const int LAST_KEY = 0x7fffffff;

uniform uint descending;

int key_of(T x) { return order_key(x, 1, LAST_KEY) ^ -int(descending); }
