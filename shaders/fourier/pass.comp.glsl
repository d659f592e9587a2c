// What fft/pass.glsl does, for a RADIX in the hundreds or thousands. The values that one transform of that size joins
// are a column. A work group loads COLUMNS of them, takes up to four steps in shared memory, and stores them.
// Both arrays are made of runs of neighbouring columns: a run for each of the RADIX terms, and then the next columns.
#define Real float
#define Scalar vec2
#define EPSILON 1.2e-7
#include "fft/root.glsl"
#include "fourier/butterflies.glsl"

layout(local_size_x = THREADS) in;

uniform uvec4 source_run, target_run, beside; // Axes, as in engine/index.glsl.
uniform uint columns, backward, scale_bits, unit_bits, frequencies;
uniform uint groups_in_row, banded_groups;

const uint SIZE = RADIX * COLUMNS, TEXELS = SIZE / 4u, LAPS = (TEXELS + THREADS - 1u) / THREADS;
const float QUARTER_TURN = 1.57079633;

// The gaps keep the threads that read or write together off each other's memory banks.
shared vec2 values[SIZE + SIZE / 16u + SIZE / 256u];
uint slot(uint term, uint column) {
    uint i = term * COLUMNS + column;
    return i + (i >> 4) + (i >> 8);
}

// Element n of the group's, in the order of an array with runs of one column, and in that of any other.
uint slot_down(uint n) { return slot(n % RADIX, n / RADIX); }
uint slot_across(uint n) { return slot(n / COLUMNS, n % COLUMNS); }
uint index_across(uint first, uint n, uvec4 run) {
    uint block = first + n % COLUMNS, within = coordinate(block, run);
    return (block * RADIX + n / COLUMNS) * run.x + within;
}

// Memory holds a texture in small tiles, so groups that read rows above one another run together.
uint first_column() {
    uint group = group_number(), band = 8u * groups_in_row, within = group & (band - 1u);
    return COLUMNS * (group < banded_groups ? group - within + (within & 7u) * groups_in_row + (within >> 3) : group);
}

// A backward transform is a forward one between two conjugations.
void load(uint first, vec2 factors) {
    for (uint lap = 0u; lap < LAPS; ++lap) {
        uint n = 4u * min(gl_LocalInvocationIndex + lap * THREADS, TEXELS - 1u);
#if defined(READS_DOWN)
        vec2 four[4] = x4((first * RADIX + n) / 4u);
        for (uint i = 0u; i < 4u; ++i) values[slot_down(n + i)] = four[i] * factors;
#elif defined(READS_ACROSS)
        vec2 four[4] = x4(index_across(first, n, source_run) / 4u);
        for (uint i = 0u; i < 4u; ++i) values[slot_across(n + i)] = four[i] * factors;
#else
        for (uint i = 0u; i < 4u; ++i) values[slot_across(n + i)] = x(index_across(first, n + i, source_run)) * factors;
#endif
    }
}

void store(uint first, vec2 factors) {
    for (uint lap = 0u; lap < LAPS; ++lap) {
        uint n = 4u * min(gl_LocalInvocationIndex + lap * THREADS, TEXELS - 1u);
        vec2 four[4];
#ifdef WRITES_DOWN
        for (uint i = 0u; i < 4u; ++i) four[i] = values[slot_down(n + i)] * factors;
        if ((first * RADIX + n) / 4u < output_texels) write0((first * RADIX + n) / 4u, four);
#else
        for (uint i = 0u; i < 4u; ++i) four[i] = values[slot_across(n + i)] * factors;
        if (first + n % COLUMNS < columns) write0(index_across(first, n, target_run) / 4u, four);
#endif
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex, column = thread % COLUMNS, first = first_column();
#ifdef WRITES_DOWN
    const uint done = 1u, frequency = 0u;
    const float unit = QUARTER_TURN;
#else
    uint done = frequencies, block = first + column, frequency = coordinate(block, target_run);
    coordinate(frequency, beside);
    float unit = uintBitsToFloat(unit_bits);
#endif
    vec2 conjugating = vec2(1.0, backward != 0u ? -1.0 : 1.0);
    load(first, conjugating);
#define STEP STEP0
#paste "fourier/step.comp.glsl"
#ifdef STEP1
#define STEP STEP1
#paste "fourier/step.comp.glsl"
#endif
#ifdef STEP2
#define STEP STEP2
#paste "fourier/step.comp.glsl"
#endif
#ifdef STEP3
#define STEP STEP3
#paste "fourier/step.comp.glsl"
#endif
    barrier();
    store(first, conjugating * uintBitsToFloat(scale_bits));
}
