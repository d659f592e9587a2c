#version 410 core
// Exercise 4a: add up a whole texture in one fragment, in order, to within 1e-6.
uniform sampler2D first;
out vec4 result;

void main() {
    ivec2 size = textureSize(first, 0);
    // Without `precise`, the compiler may prove by algebra that `excess` is zero, and remove it.
    precise vec4 total = vec4(0.0);
    precise vec4 excess = vec4(0.0);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            precise vec4 term = texelFetch(first, ivec2(x, y), 0) - excess;
            precise vec4 next = total + term;
            excess = (next - total) - term; // what was really added, less what should have been
            total = next;
        }
    }
    result = total;
}
