// Runs a kernel of shaders/ndimage on a tile of 64 x 64 results, for a window of LINES x WIDTH. The work group first
// copies what the tile needs into shared memory, so the margins are never stored, and each element is fetched once.
layout(local_size_x = 16, local_size_y = 16) in;

uniform uint rows, strips; // Of one plane of the result.
uniform uint source_strips, tiles_across, tiles_down, rank_word, skips_word;

const int TAP_STRIPS = (WIDTH + 3) / 4, PITCH = 16 + (WIDTH + 2) / 4, HELD = (63 + LINES) * PITCH;
shared vec4 tile[HELD + 1];
shared vec4 window[LINES * TAP_STRIPS];

// The inputs of ndimage/window.glsl.
const ivec2 taps_shape = ivec2(LINES, TAP_STRIPS);
const int width = WIDTH;
#define rank int(rank_word)
#define skips_zeros (skips_word != 0u)
int corners(int row) { return row; }
int offsets(int line) { return line; }
vec4 x_vec4(int row, int strip) { return tile[row * PITCH + strip]; }
vec4 taps_vec4(int line, int strip) { return window[line * TAP_STRIPS + strip]; }

#define Real float
#define Strip vec4
#include "math/compare.glsl"
#include "ndimage/nan.glsl"
#include "toolkit/float32.glsl"
#if defined(MEDIAN)
#include "ndimage/median.glsl"
#else
#if defined(CORRELATE)
#include "ndimage/correlate.glsl"
#elif defined(ERODE)
#include "ndimage/erode.glsl"
#else
#include "ndimage/rank.glsl"
#endif
#include "ndimage/window.glsl"
#endif

void main() {
    uint band = group_number() / tiles_across, plane = band / tiles_down, source_rows = rows + uint(LINES - 1);
    uint top = 64u * (band % tiles_down), left = 16u * (group_number() % tiles_across);
    for (int lap = 0; lap < (HELD + 255) / 256; ++lap) {
        uint i = min(gl_LocalInvocationIndex + 256u * uint(lap), uint(HELD - 1));
        uint row = plane * source_rows + min(top + i / uint(PITCH), source_rows - 1u);
        tile[i] = x4(row * source_strips + min(left + i % uint(PITCH), source_strips - 1u));
    }
#ifndef MEDIAN
    for (uint i = gl_LocalInvocationIndex; i < uint(LINES * TAP_STRIPS); i += 256u) window[i] = taps4(i);
#endif
    barrier();
    uint strip = gl_LocalInvocationID.x;
    if (left + strip >= strips) return;
    for (uint row = gl_LocalInvocationID.y; row < min(64u, rows - top); row += 16u)
        write0((plane * rows + top + row) * strips + left + strip, kernel(int(row), int(strip)));
}
