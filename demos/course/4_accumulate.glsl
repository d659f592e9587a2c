#version 410 core
// Adds one texture to another. The addition has 32 bits; the target decides how many of them are kept.
uniform sampler2D first;  // the total so far
uniform sampler2D second; // what to add
out vec4 result;

void main() { result = texelFetch(first, ivec2(gl_FragCoord.xy), 0) + texelFetch(second, ivec2(gl_FragCoord.xy), 0); }
