#version 410 core
// One fragment adds up a whole texture in order, as a loop on a CPU would.
uniform sampler2D first;
out vec4 result;

void main() {
    ivec2 size = textureSize(first, 0);
    vec4 total = vec4(0.0);
    for (int y = 0; y < size.y; ++y)
        for (int x = 0; x < size.x; ++x) total += texelFetch(first, ivec2(x, y), 0);
    result = total;
}
