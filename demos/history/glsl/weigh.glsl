#version 410 core
// The target has a tile for each node, and a tile has a
// texel for each sample: that sample, weighted by how
// near its winner is to this node in the map.
uniform sampler2D first;  // samples, with 1 in w to sum the weights
uniform sampler2D second; // winners
uniform vec4 args;        // x: 1 / tile side, y: tile side, z: falloff
out vec4 result;

void main() {
    vec2 tile = gl_FragCoord.xy * args.x;
    ivec2 within = ivec2(fract(tile) * args.y);
    vec2 gap = (floor(tile) + 0.5) / 8.0 - texelFetch(second, within, 0).xy;
    result = exp2(args.z * dot(gap, gap)) * texelFetch(first, within, 0);
}
