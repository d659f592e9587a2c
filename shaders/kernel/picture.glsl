// Stores an expression as a picture, which has one element in each texel.
void kernel(uint element) { write0(element, T4(value(element))); }
