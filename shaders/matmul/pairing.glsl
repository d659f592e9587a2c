// How one feature of a left row and of a right row adds to their total.
#include "math/float.glsl"

uniform uint rows, columns; // Of the result: the rows of the left and of the right operand.
uniform uint depth;         // The texels in a row of either operand.

#if defined(SQUARED_DISTANCE)
#define ADD_GAP(total, gap) fma(gap, gap, total)
#elif defined(MANHATTAN)
#define ADD_GAP(total, gap) (total + abs(gap))
#else // Chebyshev. Comparing bits keeps a NaN, which max would drop.
#define ADD_GAP(total, gap) uintBitsToFloat(max(floatBitsToUint(total), floatBitsToUint(gap) & ~SIGN_BIT))
#endif

#ifdef DOT
#define PAIR(total, a, b) fma(a, b, total)
#else
#define PAIR(total, a, b) ADD_GAP(total, a - b)
#endif

mat4 four_times(vec4 x) { return mat4(x, x, x, x); }
