#version 410 core
// Shows one of the engine's textures on the screen, with its row 0 at the top.
uniform sampler2D first;
uniform vec4 viewport;
out vec4 colour;

// The program defines PALETTE and CONTOURS. Palette 0 shows the texture's own colours.
const vec3 stops[15] = vec3[](vec3(0.04, 0.03, 0.12), vec3(0.33, 0.08, 0.45), vec3(0.76, 0.22, 0.42),
                              vec3(0.98, 0.56, 0.24), vec3(1.0, 0.97, 0.72), // 1: heat
                              vec3(0.03, 0.06, 0.15), vec3(0.07, 0.24, 0.44), vec3(0.09, 0.55, 0.62),
                              vec3(0.52, 0.85, 0.68), vec3(1.0, 0.98, 0.82), // 2: sea
                              vec3(0.70, 0.93, 1.00), vec3(0.14, 0.45, 0.80), vec3(0.07, 0.08, 0.13),
                              vec3(0.85, 0.33, 0.18), vec3(1.0, 0.92, 0.60)); // 3: signed

// Straight lines between five colours, for values from 0 to 1.
vec3 palette(float value) {
    const int base = 5 * max(PALETTE - 1, 0);
    vec3 result = stops[base];
    for (int i = 0; i < 4; ++i) result = mix(result, stops[base + i + 1], clamp(4.0 * value - float(i), 0.0, 1.0));
    return result;
}

void main() {
    vec2 place = (gl_FragCoord.xy - viewport.xy) / viewport.zw;
#if CONTOURS > 0
    // Keep within the outer texels' centres. Beyond them the field is flat, and the lines would bend.
    vec2 size = vec2(textureSize(first, 0));
    place = (0.5 + place * (size - 1.0)) / size;
#endif
    vec4 texel = textureLod(first, vec2(place.x, 1.0 - place.y), 0.0);
    colour = vec4(PALETTE == 0 ? texel.rgb : palette(texel.r), 1.0);
#if CONTOURS > 0
    // Dividing by the change from pixel to pixel makes every line equally thin.
    float level = texel.r * float(CONTOURS);
    float pixels = abs(fract(level) - 0.5) / max(fwidth(level), 1e-6);
    colour.rgb = mix(colour.rgb, vec3(1.0), 0.35 * clamp(1.0 - pixels, 0.0, 1.0));
#endif
    // NaN, known by its bits, is grey.
    if (any(greaterThan(floatBitsToUint(texel.rgb) & 0x7fffffffu, uvec3(0x7f800000u)))) colour.rgb = vec3(0.5);
}
