// Rounding leaves integers as they are.
#include "engine/int64.glsl"

UInt64 tx_floor(UInt64 x) { return x; }
Int64 tx_floor(Int64 x) { return x; }

UInt64 tx_ceil(UInt64 x) { return x; }
Int64 tx_ceil(Int64 x) { return x; }

UInt64 tx_trunc(UInt64 x) { return x; }
Int64 tx_trunc(Int64 x) { return x; }

UInt64 tx_round(UInt64 x) { return x; }
Int64 tx_round(Int64 x) { return x; }
