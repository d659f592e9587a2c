// The one table of elementwise operations. Each is the GLSL function tx_NAME in shaders/math/FILE.glsl, and
// for wide types in the file of that name in shaders/math/float64, int64 or complex.
#pragma once

#include <texelate/core/dtype.hpp>

#include <string_view>

// clang-format off
#define TEXELATE_OPERATIONS(X)                       \
    X(add,                 2, any,       arithmetic) \
    X(subtract,            2, signs,     arithmetic) \
    X(multiply,            2, any,       arithmetic) \
    X(negative,            1, signs,     arithmetic) \
    X(square,              1, numeric,   arithmetic) \
    X(abs,                 1, part,      arithmetic) \
    X(sign,                1, signs,     arithmetic) \
    X(minimum,             2, any,       arithmetic) \
    X(maximum,             2, any,       arithmetic) \
    X(copysign,            2, real,      arithmetic) \
    X(nextafter,           2, real,      nextafter)  \
    X(real,                1, part,      parts)      \
    X(imag,                1, part,      parts)      \
    X(conj,                1, any,       parts)      \
    X(floor,               1, rounding,  rounding)   \
    X(ceil,                1, rounding,  rounding)   \
    X(trunc,               1, rounding,  rounding)   \
    X(round,               1, any,       rounding)   \
    X(divide,              2, floating,  divide)     \
    X(sqrt,                1, floating,  divide)     \
    X(hypot,               2, real,      divide)     \
    X(floor_divide,        2, ordered,   remainder)  \
    X(remainder,           2, ordered,   remainder)  \
    X(pow,                 2, numeric,   power)      \
    X(exp,                 1, floating,  exponential)\
    X(exp2,                1, floating,  exponential)\
    X(expm1,               1, floating,  exponential)\
    X(log,                 1, floating,  logarithm)  \
    X(log2,                1, floating,  logarithm)  \
    X(log10,               1, floating,  logarithm)  \
    X(log1p,               1, floating,  logarithm)  \
    X(logaddexp,           2, real,      logaddexp)  \
    X(sin,                 1, floating,  circular)   \
    X(cos,                 1, floating,  circular)   \
    X(tan,                 1, floating,  circular)   \
    X(asin,                1, floating,  angle)      \
    X(acos,                1, floating,  angle)      \
    X(atan,                1, floating,  angle)      \
    X(atan2,               2, real,      angle)      \
    X(sinh,                1, floating,  hyperbolic) \
    X(cosh,                1, floating,  hyperbolic) \
    X(tanh,                1, floating,  hyperbolic) \
    X(asinh,               1, floating,  hyperbolic) \
    X(acosh,               1, floating,  hyperbolic) \
    X(atanh,               1, floating,  hyperbolic) \
    X(equal_to,            2, compare,   compare)    \
    X(not_equal_to,        2, compare,   compare)    \
    X(less,                2, compare,   compare)    \
    X(less_equal,          2, compare,   compare)    \
    X(greater,             2, compare,   compare)    \
    X(greater_equal,       2, compare,   compare)    \
    X(isnan,               1, classify,  compare)    \
    X(isinf,               1, classify,  compare)    \
    X(isfinite,            1, classify,  compare)    \
    X(signbit,             1, sign,      compare)    \
    X(logical_and,         2, logical,   bits)       \
    X(logical_or,          2, logical,   bits)       \
    X(logical_xor,         2, logical,   bits)       \
    X(logical_not,         1, logical,   bits)       \
    X(bitwise_and,         2, bits,      bits)       \
    X(bitwise_or,          2, bits,      bits)       \
    X(bitwise_xor,         2, bits,      bits)       \
    X(bitwise_invert,      1, bits,      bits)       \
    X(bitwise_left_shift,  2, shift,     bits)       \
    X(bitwise_right_shift, 2, shift,     bits)
// clang-format on

namespace tx::graph {

/// Which types an operation accepts, and what it converts them to.
enum class Rule {
    any,
    /// Not for bools.
    signs,
    /// Bools become int32.
    numeric,
    /// Integers become floats.
    floating,
    compare,
    classify,
    logical,
    bits,
    shift,
    /// A complex number gives a real one.
    part,
    /// These four are any, numeric, floating and classify, but not for complex numbers.
    rounding,
    ordered,
    real,
    sign
};

/// A row of the table.
struct Operation {
    std::string_view name;
    int arity;
    Rule rule;
    std::string_view file;
};

/// Whether an operation converts each operand by itself, so that integers need no common type.
constexpr bool is_floating(Rule rule) { return rule == Rule::floating || rule == Rule::real; }

/// The type to which an operation promotes two arrays.
constexpr DType common_type(Rule rule, DType a, DType b) {
    const bool apart = is_floating(rule) && !detail::is_floating(a) && !detail::is_floating(b);
    return apart ? promote(detail::floating_type(a), detail::floating_type(b)) : promote(a, b);
}

/// Whether an operation is defined for operands that promote to `common`.
constexpr bool accepts(Rule rule, DType common) {
    if (rule == Rule::signs) return common != DType::boolean;
    if (rule == Rule::bits || rule == Rule::shift) return !detail::is_floating(common);
    return rule < Rule::rounding || !detail::is_complex(common);
}

/// The type that the operands are converted to.
constexpr DType operand_type(Rule rule, DType common) {
    if (is_floating(rule)) return detail::floating_type(common);
    if (rule == Rule::classify || rule == Rule::sign) return promote(common, DType::float32);
    if (rule == Rule::logical) return DType::boolean;
    const bool counts = rule == Rule::numeric || rule == Rule::ordered || rule == Rule::shift;
    return counts && common == DType::boolean ? DType::int32 : common;
}

/// The type of the result.
constexpr DType result_type(Rule rule, DType common) {
    if (rule == Rule::compare || rule == Rule::classify || rule == Rule::sign) return DType::boolean;
    return rule == Rule::part ? detail::part_type(common) : operand_type(rule, common);
}

/// The row with the given name; throws an ArgumentError if there is none.
const Operation& operation(std::string_view name);

} // namespace tx::graph
