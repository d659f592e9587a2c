// Comparisons of 64-bit integers. Only the high word has a sign.
#include "engine/int64.glsl"

bool tx_equal_to(UInt64 a, UInt64 b) { return a.low == b.low && a.high == b.high; }
bool tx_equal_to(Int64 a, Int64 b) { return a.low == b.low && a.high == b.high; }

bool tx_not_equal_to(UInt64 a, UInt64 b) { return !tx_equal_to(a, b); }
bool tx_not_equal_to(Int64 a, Int64 b) { return !tx_equal_to(a, b); }

bool tx_less(UInt64 a, UInt64 b) { return a.high == b.high ? a.low < b.low : a.high < b.high; }
bool tx_less(Int64 a, Int64 b) { return a.high == b.high ? a.low < b.low : int(a.high) < int(b.high); }

bool tx_less_equal(UInt64 a, UInt64 b) { return !tx_less(b, a); }
bool tx_less_equal(Int64 a, Int64 b) { return !tx_less(b, a); }

bool tx_greater(UInt64 a, UInt64 b) { return tx_less(b, a); }
bool tx_greater(Int64 a, Int64 b) { return tx_less(b, a); }

bool tx_greater_equal(UInt64 a, UInt64 b) { return !tx_less(a, b); }
bool tx_greater_equal(Int64 a, Int64 b) { return !tx_less(a, b); }
