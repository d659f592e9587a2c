// What fft/pass.glsl does, for a RADIX in the hundreds or thousands. The values that one transform of that size joins
// are a column. A work group loads a tile of COLUMNS, takes up to four steps in shared memory, and stores it.
// Both arrays are made of runs of neighbouring columns: a run for each of the RADIX terms, and then the next columns.
#pragma optionNV(unroll all)
#define Real float
#define Scalar vec2
#define EPSILON 1.2e-7
#include "fft/root.glsl"
#include "fourier/butterflies.glsl"

layout(local_size_x = THREADS) in;

uniform uvec4 source_run, target_run, beside; // Axes, as in engine/index.glsl.
uniform uint columns, backward, scale_bits, unit_bits, frequencies;
uniform uint pitch, banded_tiles, tiles, tiles_each;

const uint SIZE = RADIX * COLUMNS, TEXELS = SIZE / 4u, LAPS = (TEXELS + THREADS - 1u) / THREADS;
const float QUARTER_TURN = 1.57079633;

// Gaps keep the threads that read or write together off each other's memory banks. slot() is the place of value
// i + offset. The offset is a constant, so where the two can be padded apart, their sum costs nothing.
#ifdef RUN
// A line whose length is no power of two has a gap after the results of each first butterfly.
shared vec2 values[SIZE + SIZE / RUN * COLUMNS];
uint padded(uint i) { return i + i / RUN * COLUMNS; }
uint slot(uint i, uint offset) { return offset % RUN == 0u ? padded(i) + padded(offset) : padded(i + offset); }
#else
shared vec2 values[SIZE + SIZE / 16u + SIZE / 256u];
uint padded(uint i) { return i + (i >> 4) + (i >> 8); }
uint slot(uint i, uint offset) { return (SIZE & (SIZE - 1u)) == 0u ? padded(i) + padded(offset) : padded(i + offset); }
#endif

// Memory holds a texture in small blocks. So where columns fill whole rows of it, a tile takes its own from STACKED
// rows above one another, and the tiles of eight rows follow each other. This gives its first column, and the columns
// from one of its rows to the next.
const uint ACROSS = COLUMNS / STACKED;
uvec2 corner_of(uint tile) {
    uint within = tile & (8u * pitch / COLUMNS - 1u), down = 8u / STACKED;
    uint first = COLUMNS * (tile - within) + within % down * STACKED * pitch + within / down * ACROSS;
    return tile < banded_tiles ? uvec2(first, pitch) : uvec2(COLUMNS * tile, ACROSS);
}

uint column_at(uvec2 corner, uint own) { return corner.x + own / ACROSS * corner.y + own % ACROSS; }

// Where a tile's element n is: with runs of one column n goes down each in turn, and otherwise across them.
uint index_down(uvec2 corner, uint n) { return column_at(corner, n / RADIX) * RADIX + n % RADIX; }
uint index_across(uvec2 corner, uint n, uvec4 run) {
    uint block = column_at(corner, n % COLUMNS), within = coordinate(block, run);
    return (block * RADIX + n / COLUMNS) * run.x + within;
}
uint turned_over(uint n) { return n % RADIX * COLUMNS + n / RADIX; }
uint slot_down(uint n, uint i) {
    return RADIX % 4u == 0u ? slot(turned_over(n), i * COLUMNS) : slot(turned_over(n + i), 0u);
}

// The first of the four elements that this thread moves in a lap.
uint element_of(uint lap) {
    uint texel = gl_LocalInvocationIndex + lap * THREADS;
    return 4u * ((lap + 1u) * THREADS <= TEXELS ? texel : min(texel, TEXELS - 1u));
}

vec2 in_flight[4u * LAPS];

void fetch_tile(uvec2 corner) {
    for (uint lap = 0u; lap < LAPS; ++lap) {
        uint n = element_of(lap);
#if defined(READS_DOWN)
        vec2 four[4] = x4(index_down(corner, n) / 4u);
#elif defined(READS_ACROSS)
        vec2 four[4] = x4(index_across(corner, n, source_run) / 4u);
#else
        vec2 four[4];
        for (uint i = 0u; i < 4u; ++i) four[i] = x(index_across(corner, n + i, source_run));
#endif
        for (uint i = 0u; i < 4u; ++i) in_flight[4u * lap + i] = four[i];
    }
}

void share_tile(vec2 factors) {
    for (uint k = 0u; k < 4u * LAPS; ++k) {
#ifdef READS_DOWN
        values[slot_down(element_of(k / 4u), k % 4u)] = in_flight[k] * factors;
#else
        values[slot(element_of(k / 4u), k % 4u)] = in_flight[k] * factors;
#endif
    }
}

#ifdef READS_DOWN
// A tile of whole lines is about two rows of the texture, wherever in a row it starts. The threads go along a pair of
// rows, four to a square, and each writes the tile's texel that falls on its place there, or a pair of rows later.
void store_tile(uvec2 corner, vec2 factors) {
    const uint WIDTH = 1u << findMSB(TEXELS - 1u);
    uint first = corner.x * RADIX / 4u;
    for (uint lap = 0u; lap < (2u * WIDTH + THREADS - 1u) / THREADS; ++lap) {
        uint place = gl_LocalInvocationIndex + lap * THREADS;
        uint own = (place / 2u % 2u * WIDTH + place / 4u * 2u + place % 2u - first) % (2u * WIDTH);
        vec2 four[4];
        for (uint i = 0u; i < 4u; ++i) four[i] = values[slot_down(4u * min(own, TEXELS - 1u), i)] * factors;
        if (place < 2u * WIDTH && own < TEXELS && first + own < output_texels) write0(first + own, four);
    }
}
#else
void store_tile(uvec2 corner, vec2 factors) {
    for (uint lap = 0u; lap < LAPS; ++lap) {
        uint n = element_of(lap);
        vec2 four[4];
#ifdef WRITES_DOWN
        for (uint i = 0u; i < 4u; ++i) four[i] = values[slot_down(n, i)] * factors;
        if (index_down(corner, n) / 4u < output_texels) write0(index_down(corner, n) / 4u, four);
#else
        for (uint i = 0u; i < 4u; ++i) four[i] = values[slot(n, i)] * factors;
        if (column_at(corner, n % COLUMNS) < columns) write0(index_across(corner, n, target_run) / 4u, four);
#endif
    }
}
#endif

void transform_tile(uvec2 corner) {
    uint thread = gl_LocalInvocationIndex, column = thread % COLUMNS;
#ifdef WRITES_DOWN
    const uint done = 1u, frequency = 0u;
    const float unit = QUARTER_TURN;
#else
    uint done = frequencies, block = column_at(corner, column), frequency = coordinate(block, target_run);
    coordinate(frequency, beside);
    float unit = uintBitsToFloat(unit_bits);
#endif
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
}

// A backward transform is a forward one between two conjugations. While one tile is transformed, the next is on its
// way.
void main() {
    vec2 conjugating = vec2(1.0, backward != 0u ? -1.0 : 1.0);
#ifdef SEVERAL
    uint count = min(tiles_each, tiles - group_number() * tiles_each), first = group_number() * tiles_each;
#else
    const uint count = 1u;
    uint first = group_number();
#endif
    fetch_tile(corner_of(first));
    for (uint i = 0u; i < count; ++i) {
        if (i > 0u) barrier();
        share_tile(conjugating);
        if (i + 1u < count) fetch_tile(corner_of(first + i + 1u));
        transform_tile(corner_of(first + i));
        barrier();
        store_tile(corner_of(first + i), conjugating * uintBitsToFloat(scale_bits));
    }
}
