#version 410 core
// Exercise 1a: reverse the array. It fills the texture, which may have any size.
uniform sampler2D first;
out vec4 result;

// This copies it.
void main() { result = texelFetch(first, ivec2(gl_FragCoord.xy), 0); }
