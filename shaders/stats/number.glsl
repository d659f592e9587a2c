// The number that has a key of digit.glsl's.
float number_of(uint key) { return uintBitsToFloat(key >= 0x80000000u ? key - 0x80000000u : 0u - key); }
