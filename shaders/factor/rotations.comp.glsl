// One sweep over the 32 x 32 matrix of a pair of blocks, in shared memory. With ROWS that is the Gram matrix of their
// rows. The result is the product of the rotations less the identity, as the cosine of a small angle would round to 1.
#include "factor/tournament.glsl"

layout(local_size_x = 256) in;

uniform uint least_scale_bits;

shared float a[32][33], change[32][33];
shared vec2 angles[16];

// Each thread brings one texel.
void fill(vec4 x) {
    for (uint i = 0u; i < 4u; ++i) a[gl_LocalInvocationIndex >> 3][4u * (gl_LocalInvocationIndex & 7u) + i] = x[i];
}

// The sine and the tangent of the half angle that clear a[i][j]. linalg/rotations.glsl has the same tolerance, which
// also keeps the square of `ratio` finite.
vec2 angle_of(uint i, uint j) {
    float twice_coupling = a[i][j] + a[j][i], least_scale = uintBitsToFloat(least_scale_bits);
    float scale = max(sqrt(abs(a[i][i])), least_scale) * max(sqrt(abs(a[j][j])), least_scale);
    if (!(abs(twice_coupling) > 2.0 * 1.1920929e-7 * scale)) return vec2(0.0);
    float ratio = (a[j][j] - a[i][i]) / twice_coupling;
    float tangent = (ratio < 0.0 ? -1.0 : 1.0) / (abs(ratio) + sqrt(1.0 + ratio * ratio));
    float half_tangent = tangent / (1.0 + sqrt(1.0 + tangent * tangent));
    return vec2(2.0 * half_tangent / (1.0 + half_tangent * half_tangent), half_tangent);
}

// What a rotation adds to the two columns of x.
mat2 turning(mat2 x, vec2 angle) { return angle.x * mat2(-x[1] - angle.y * x[0], x[0] - angle.y * x[1]); }

#define BLOCK(of, i, j) mat2(of[i.x][j.x], of[i.x][j.y], of[i.y][j.x], of[i.y][j.y])
#define SET_ROW(of, i, j, to) of[i][j.x] = to.x, of[i][j.y] = to.y
#define SET_BLOCK(of, i, j, to) SET_ROW(of, i.x, j, to[0]), SET_ROW(of, i.y, j, to[1])

void main() {
    uint thread = gl_LocalInvocationIndex, pair = group_number() % (side / 32u), p = thread >> 4, q = thread & 15u;
    uint start = (group_number() / (side / 32u) * side + row_of(pair, thread >> 3)) * row_texels;
    uvec2 upper = uvec2(p, p + 16u), across = uvec2(q, q + 16u);
#ifdef ROWS
    vec4 total = vec4(0.0), recent = vec4(0.0), next = rows4(start + (thread & 7u));
    for (uint texel = 8u; texel <= side / 4u; texel += 8u) {
        fill(next);
        barrier();
        next = rows4(start + texel + (thread & 7u));
        for (uint k = 0u; k < 32u; ++k)
            recent = fma(vec2(a[p][k], a[p + 16u][k]).xxyy, vec2(a[q][k], a[q + 16u][k]).xyxy, recent);
        precise vec4 sum = total + recent, lost = recent - (sum - total);
        total = sum, recent = lost;
        barrier();
    }
    SET_BLOCK(a, upper, across, mat2(total));
#else
    fill(rows4(start + row_of(pair, 4u * (thread & 7u)) / 4u));
#endif
    SET_BLOCK(change, upper, across, mat2(0.0));

    for (uint round = 0u; round < 31u; ++round) {
        uvec2 i = players(round, p, 32u), j = players(round, q, 32u);
        barrier();
        if (thread < 16u) angles[q] = angle_of(j.x, j.y);
        barrier();
        mat2 x = BLOCK(a, i, j), turns = BLOCK(change, i, across);
        x = transpose(x + turning(x, angles[p]));
        x = transpose(x + turning(x, angles[q]));
        turns += turning(turns + mat2(vec4(equal(i.xxyy, across.xyxy))), angles[p]);
        SET_BLOCK(a, i, j, x);
        SET_BLOCK(change, i, across, turns);
    }
    barrier();
    uvec4 j = consecutive(4u * (thread & 7u));
    uint i = thread >> 3;
    write0(256u * group_number() + thread, vec4(change[i][j.x], change[i][j.y], change[i][j.z], change[i][j.w]));
}
