// Householder's method, as in linalg/qr_step.glsl: step k is the reflection I - tau v v^T, and its note is tau.
#define NOTES
#include "factor/columns.comp.glsl"

vec4 taus;
shared float partial_sums[THREADS], eighths[8 * 64];

// Sums the products of `step_vector` with each column, in two rounds so that no sum is long.
void multiply(uint k) {
    vec4 total = vec4(0.0);
    if (column < columns)
        for (int i = 0; i < 8; ++i)
            if (touches(k, i)) total = fma(vector4(place_of(i)), own[i], total);
    partial_sums[thread] = (total.x + total.y) + (total.z + total.w);
    barrier();
    if (part < 8u) {
        float sum = 0.0;
        for (uint other = part; other < parts; other += 8u) sum += partial_sums[other * width + lane];
        eighths[64u * part + lane] = sum;
    }
    barrier();
}

float product(uint i) {
    return ((eighths[i] + eighths[i + 64u]) + (eighths[i + 128u] + eighths[i + 192u])) +
           ((eighths[i + 256u] + eighths[i + 320u]) + (eighths[i + 384u] + eighths[i + 448u]));
}

void begin() { taus = notes4(matrix * texels + thread); }

vec4 finish(uint k, vec4 raw, out float tau) {
    float head = step_vector[k];
    barrier();
    if (thread < 8u * parts) set_vector4(thread, below(k, raw));
    barrier();
    multiply(k);
    float size = tx_sqrt(head * head + product(k - done));
    bool negligible = size < 1e-12; // Then the tail is dropped.
    float diagonal = negligible ? -head : with_sign(size, !is_negative(head));
    vec4 tail = negligible ? vec4(0.0) : times(raw, tx_divide(1.0, head - diagonal));
    tau = negligible ? 2.0 : 1.0 + tx_divide(abs(head), size);
    bvec4 on_diagonal = equal(vector_rows(), uvec4(k));
    taus = mix(taus, vec4(tau), on_diagonal);
    return mix(mix(raw, vec4(diagonal), on_diagonal), tail, greaterThan(vector_rows(), uvec4(k)));
}

vec4 vector_of(uint k, vec4 texel, float tau) { return below(k, texel) + vec4(equal(vector_rows(), uvec4(k))); }

float weight(uint k, float tau) {
    multiply(k);
    return tau * product(lane);
}

void end() {
    if (thread < texels) write1(matrix * texels + thread, taus);
}
