#version 410 core
// Draws points and lines in the colour that the vertex shader chose.
in vec4 tint;
out vec4 colour;

void main() { colour = tint; }
