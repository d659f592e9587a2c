#version 410 core
// Gather: each output texel works out where its value comes from, which takes the inverse of the motion.
uniform sampler2D first;
uniform mat2 motion;
out vec4 result;

void main() {
    vec2 centre = vec2(textureSize(first, 0)) / 2.0;
    vec2 from = centre + inverse(motion) * (gl_FragCoord.xy - centre);
    bool inside = all(lessThan(abs(from - centre), centre));
    result = inside ? texelFetch(first, ivec2(from), 0) : vec4(0.0);
}
