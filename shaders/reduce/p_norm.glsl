// The norm of order p, in one read. The sum of |x|^p is (total + error) * 2^power, so it neither overflows nor
// underflows, and two sums are brought to one scale without rounding. The built-in log2 and exp2 will do: they see only
// small arguments, and the root divides their errors by p. user() gives p, whose size is below 2^22.
struct State {
    uint key; // Of the dominant element: the largest, or with NEGATIVE the smallest.
    int power;
    float total;
    float error;
};

// Turns the bits of a magnitude into a key, and back. NaN has the greatest key.
uint order(uint bits) {
#ifdef NEGATIVE
    return hidden(bits > INFINITY_BITS ? bits : INFINITY_BITS - bits);
#else
    return bits;
#endif
}

// |x / dominant|^p
float term(float x, float dominant) {
    precise float apart =
        float(exponent_of(x) - exponent_of(dominant)) + (log2(fraction_of(x)) - log2(fraction_of(dominant)));
    return is_normal(x) ? exp2(max(times(user(0.0, 0.0), apart), -100.0)) : 0.0;
}

State lift(float x, uvec2 position) {
    // The whole part of p * log2 |x| is the power. The first 12 bits of p times the exponent are exact.
    float p = user(0.0, 0.0), head = uintBitsToFloat(floatBitsToUint(p) & 0xfffff000u), whole = float(exponent_of(x));
    precise float large = head * whole, small = (p - head) * whole + p * log2(fraction_of(x));
    precise float power = floor(large + small), rest = (large - power) + small;
    return State(order(magnitude(x)), int(power), is_normal(x) ? exp2(rest) : 0.0, 0.0);
}

State lift4(vec4 x, uvec2 position, uint step) {
    uvec4 keys = uvec4(order(magnitude(x.x)), order(magnitude(x.y)), order(magnitude(x.z)), order(magnitude(x.w)));
    float dominant = uintBitsToFloat(order(max(max(keys.x, keys.y), max(keys.z, keys.w))));
    precise float terms = (term(x.x, dominant) + term(x.y, dominant)) + (term(x.z, dominant) + term(x.w, dominant));
    State s = lift(dominant, position);
    return State(s.key, s.power, times(s.total, terms), 0.0);
}

State combine(State a, State b) {
    int power = max(a.power, b.power);
    precise vec2 a_scaled = vec2(a.total, a.error) * two_to(max(a.power - power, -126));
    precise vec2 b_scaled = vec2(b.total, b.error) * two_to(max(b.power - power, -126));
    vec2 sum = exact_sum(a_scaled.x, b_scaled.x);
    precise float error = (a_scaled.y + b_scaled.y) + sum.y;
    return State(max(a.key, b.key), power, sum.x, error);
}

// The sum is measured against the dominant element's own term, so the norm of one element is exactly its magnitude.
float finish(State s) {
    float dominant = uintBitsToFloat(order(s.key));
    State own = lift(dominant, uvec2(0u));
    float sum = times_two_to(tx_divide(tx_add(s.total, s.error), own.total), s.power - own.power);
    return tx_norm_root(max(sum, 1.0), dominant, user(0.0, 0.0));
}
