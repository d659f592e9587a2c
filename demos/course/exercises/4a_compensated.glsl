#version 410 core
// Exercise 4a: add up a whole texture in one fragment, in order, to within 1e-6.
uniform sampler2D first;
out vec4 result;

void main() {
    ivec2 size = textureSize(first, 0);
    vec4 total = vec4(0.0);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            total += texelFetch(first, ivec2(x, y), 0); // What this rounds away is gone.
        }
    }
    result = total;
}
