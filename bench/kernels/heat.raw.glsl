#version 410 core
uniform sampler2D first; // R32F
uniform float rate;
out float result;

float u(int i, int j) { return texelFetch(first, clamp(ivec2(j, i), ivec2(0), textureSize(first, 0) - 1), 0).x; }

void main() {
    int i = int(gl_FragCoord.y), j = int(gl_FragCoord.x);
    result = u(i, j) + rate * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4.0 * u(i, j));
}
