#version 410 core
uniform sampler2D first; // RGBA32F, 128 wide
uniform float rate;
out vec4 result;

void main() {
    vec4 own = texelFetch(first, ivec2(gl_FragCoord.xy), 0);
    vec3 pull = vec3(0.0);
    int count = 128 * textureSize(first, 0).y;
    for (int j = 0; j < count; ++j) {
        vec4 other = texelFetch(first, ivec2(j & 127, j >> 7), 0);
        vec3 gap = other.xyz - own.xyz;
        float near = inversesqrt(dot(gap, gap) + 0.01);
        pull += gap * (other.w * near * near * near);
    }
    result = vec4(own.xyz + rate * pull, own.w);
}
