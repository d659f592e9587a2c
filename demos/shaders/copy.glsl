#version 410 core
// Copies a texture to the target, texel for texel.
uniform sampler2D first;
out vec4 colour;

void main() { colour = texelFetch(first, ivec2(gl_FragCoord.xy), 0); }
