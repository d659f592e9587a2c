// Comparisons and classes. A compiler may turn !(a < b) into a >= b, which is wrong for NaN, so NaN is tested apart.
#include "math/float.glsl"

bool ordered(float a, float b) { return max(magnitude(a), magnitude(b)) <= INFINITY_BITS; }

bool tx_equal_to(float a, float b) { return ordered(a, b) && a == b; }
bool tx_equal_to(int a, int b) { return a == b; }
bool tx_equal_to(uint a, uint b) { return a == b; }
bool tx_equal_to(bool a, bool b) { return int(a) == int(b); }

bool tx_not_equal_to(float a, float b) { return !tx_equal_to(a, b); }
bool tx_not_equal_to(int a, int b) { return a != b; }
bool tx_not_equal_to(uint a, uint b) { return a != b; }
bool tx_not_equal_to(bool a, bool b) { return int(a) != int(b); }

bool tx_less(float a, float b) { return ordered(a, b) && a < b; }
bool tx_less(int a, int b) { return a < b; }
bool tx_less(uint a, uint b) { return a < b; }
bool tx_less(bool a, bool b) { return int(a) < int(b); }

bool tx_less_equal(float a, float b) { return ordered(a, b) && a <= b; }
bool tx_less_equal(int a, int b) { return a <= b; }
bool tx_less_equal(uint a, uint b) { return a <= b; }
bool tx_less_equal(bool a, bool b) { return int(a) <= int(b); }

bool tx_greater(float a, float b) { return ordered(a, b) && a > b; }
bool tx_greater(int a, int b) { return a > b; }
bool tx_greater(uint a, uint b) { return a > b; }
bool tx_greater(bool a, bool b) { return int(a) > int(b); }

bool tx_greater_equal(float a, float b) { return ordered(a, b) && a >= b; }
bool tx_greater_equal(int a, int b) { return a >= b; }
bool tx_greater_equal(uint a, uint b) { return a >= b; }
bool tx_greater_equal(bool a, bool b) { return int(a) >= int(b); }

bool tx_isnan(float x) { return is_nan(x); }
bool tx_isinf(float x) { return is_infinite(x); }
bool tx_isfinite(float x) { return is_finite(x); }
bool tx_signbit(float x) { return is_negative(x); }
