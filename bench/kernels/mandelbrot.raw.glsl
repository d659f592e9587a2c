#version 410 core
uniform float pixel;
uniform int limit;
out float result;

void main() {
    vec2 c = floor(gl_FragCoord.xy) * pixel - vec2(2.2, 1.2);
    vec2 z = vec2(0.0);
    int steps = 0;
    for (; steps < limit && dot(z, z) <= 4.0; ++steps) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    result = float(steps);
}
