// One step of pass.comp.glsl, which pastes it: a Stockham pass of radix A x B over shared memory, after steps whose
// radices multiply to SPAN. A thread takes one transform of that size, as B of size A and then A of size B.
{
    const uint SPAN = STEP.x, A = STEP.y, B = STEP.z, EACH_COLUMN = RADIX / (A * B);
    uint j = thread / COLUMNS, k = j % SPAN;
    vec2 held[A * B];
    barrier();
    if (EACH_COLUMN * COLUMNS == THREADS || j < EACH_COLUMN)
        for (uint m = 0u; m < A * B; ++m) held[m] = values[slot(thread, m * EACH_COLUMN * COLUMNS)];
    barrier();
    if (EACH_COLUMN * COLUMNS == THREADS || j < EACH_COLUMN) {
        uint turn = frequency + done * k, target = ((j - k) * A * B + k) * COLUMNS + column;
        vec2 coarse = root(turn, done * SPAN * A, unit * (1.0 / float(SPAN * A)));
        for (uint b = 0u; b < B; ++b) {
            vec2 part[A];
            for (uint a = 0u; a < A; ++a) part[a] = held[a * B + b];
            butterfly(part, coarse);
            for (uint a = 0u; a < A; ++a) held[a * B + b] = part[a];
        }
        vec2 fine = root(turn, done * SPAN * A * B, unit * (1.0 / float(SPAN * A * B)));
        for (uint a = 0u; a < A; ++a) {
            vec2 part[B];
            for (uint b = 0u; b < B; ++b) part[b] = held[a * B + b];
            butterfly(part, turned(fine, root(a, A * B, QUARTER_TURN / float(A * B))));
            for (uint b = 0u; b < B; ++b) {
                uint offset = (a + A * b) * SPAN * COLUMNS;
#ifdef RUN
                values[SPAN == 1u ? padded(target) + offset : slot(target, offset)] = part[b];
#else
                values[slot(target, offset)] = part[b];
#endif
            }
        }
    }
}
#undef STEP
