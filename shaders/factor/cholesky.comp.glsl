// Cholesky's method. The matrix is symmetric, so a finished column also holds the weights.
#include "factor/columns.comp.glsl"

void begin() {}

// What tx_divide does, given a rough reciprocal. Every step waits for this, and the scaled matrix needs no care for
// range.
float corrected(float top, float bottom, float reciprocal) {
    precise float guess = times(top, reciprocal);
    vec2 back = exact_product(guess, bottom);
    precise float quotient = guess + ((top - back.x) - back.y) * reciprocal;
    return quotient;
}

// A zero on the diagonal tells the host that the matrix is not positive definite.
vec4 finish(uint k, vec4 raw, out float note) {
    note = 0.0;
    float pivot = step_vector[k], reciprocal = inversesqrt(pivot), guess = pivot * reciprocal;
    if (thread >= texels || !is_normal(pivot) || is_negative(pivot)) return vec4(0.0);
    vec2 square = exact_product(guess, guess);
    precise float root = guess + ((pivot - square.x) - square.y) * (0.5 * reciprocal);
    return vec4(corrected(raw.x, root, reciprocal), corrected(raw.y, root, reciprocal),
                corrected(raw.z, root, reciprocal), corrected(raw.w, root, reciprocal));
}

vec4 vector_of(uint k, vec4 texel, float note) { return below(k, texel); }
float weight(uint k, float note) { return column < columns ? step_vector[column] : 0.0; }
void end() {}
