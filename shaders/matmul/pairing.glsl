// How one feature of a left row and of a right row adds to their total.
#include "math/float.glsl"

uniform uint rows, columns; // Of the result: the rows of the left and of the right operand.
uniform uint depth;         // The texels in a row of either operand.

#if defined(DOT)
#define PAIR(total, a, b) fma(a, b, total)
#elif defined(SQUARED_DISTANCE)
#define PAIR(total, a, b) fma(a - b, a - b, total)
#elif defined(MANHATTAN)
#define PAIR(total, a, b) (total + abs(a - b))
#else // Chebyshev. Comparing bits keeps a NaN, which max would drop.
#define PAIR(total, a, b) uintBitsToFloat(max(floatBitsToUint(total), floatBitsToUint(a - b) & ~SIGN_BIT))
#endif
