// The matrix by which a product smooths over the grid.
#include "grid.glsl"

float kernel(int a, int b) { return pull(a, b, falloff, limit); }
