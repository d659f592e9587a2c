// The simplest kernel: store an expression.
void kernel(uint texel) { write0(texel, value4(texel)); }
