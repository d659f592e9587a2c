#version 410 core
// Exercise 1a: reverse the array. It fills the texture, which may have any size.
uniform sampler2D first;
out vec4 result;

// Reverse the texels in both directions, and the four values within each.
void main() { result = texelFetch(first, textureSize(first, 0) - 1 - ivec2(gl_FragCoord.xy), 0).wzyx; }
