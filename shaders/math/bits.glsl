// Logic and bits.

bool tx_logical_and(bool a, bool b) { return a && b; }
bool tx_logical_or(bool a, bool b) { return a || b; }
bool tx_logical_xor(bool a, bool b) { return a != b; }
bool tx_logical_not(bool x) { return !x; }

int tx_bitwise_and(int a, int b) { return a & b; }
uint tx_bitwise_and(uint a, uint b) { return a & b; }
bool tx_bitwise_and(bool a, bool b) { return a && b; }

int tx_bitwise_or(int a, int b) { return a | b; }
uint tx_bitwise_or(uint a, uint b) { return a | b; }
bool tx_bitwise_or(bool a, bool b) { return a || b; }

int tx_bitwise_xor(int a, int b) { return a ^ b; }
uint tx_bitwise_xor(uint a, uint b) { return a ^ b; }
bool tx_bitwise_xor(bool a, bool b) { return a != b; }

int tx_bitwise_invert(int x) { return ~x; }
uint tx_bitwise_invert(uint x) { return ~x; }
bool tx_bitwise_invert(bool x) { return !x; }

// GLSL leaves a shift by 32 or more undefined; numpy shifts everything out.
int tx_bitwise_left_shift(int a, int b) { return uint(b) < 32u ? int(uint(a) << b) : 0; }
uint tx_bitwise_left_shift(uint a, uint b) { return b < 32u ? a << b : 0u; }
int tx_bitwise_right_shift(int a, int b) { return a >> min(uint(b), 31u); }
uint tx_bitwise_right_shift(uint a, uint b) { return b < 32u ? a >> b : 0u; }

int tx_bit_count(uint word) { return bitCount(word); }

// Moves `place` past `width` bits of the word if the set bit that is sought lies beyond them.
void skip_bits(uint word, int width, inout int place, inout int rank) {
    int below = bitCount(bitfieldExtract(word, place, width));
    place += rank >= below ? width : 0;
    rank -= rank >= below ? below : 0;
}

// The place of the set bit that has `rank` set bits below it.
int tx_nth_bit(uint word, int rank) {
    int place = 0;
    skip_bits(word, 16, place, rank);
    skip_bits(word, 8, place, rank);
    skip_bits(word, 4, place, rank);
    skip_bits(word, 2, place, rank);
    skip_bits(word, 1, place, rank);
    return place;
}
