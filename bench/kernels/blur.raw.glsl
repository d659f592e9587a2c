#version 410 core
uniform sampler2D first; // R32F
uniform int radius, down, across;
out float result;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy), last = textureSize(first, 0) - 1;
    float total = 0.0;
    for (int k = -radius; k <= radius; ++k)
        total += texelFetch(first, clamp(place + k * ivec2(across, down), ivec2(0), last), 0).x;
    result = total / float(2 * radius + 1);
}
