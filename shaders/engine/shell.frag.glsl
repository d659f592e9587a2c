// Makes a kernel a fragment shader.
void main() { kernel(uint(gl_FragCoord.y) * output_width + uint(gl_FragCoord.x)); }
