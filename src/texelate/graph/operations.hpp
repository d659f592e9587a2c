// The one table of elementwise operations. Each is the GLSL function tx_NAME in shaders/math/FILE.glsl.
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
    X(abs,                 1, any,       arithmetic) \
    X(sign,                1, signs,     arithmetic) \
    X(minimum,             2, any,       arithmetic) \
    X(maximum,             2, any,       arithmetic) \
    X(copysign,            2, floating,  arithmetic) \
    X(floor,               1, any,       rounding)   \
    X(ceil,                1, any,       rounding)   \
    X(trunc,               1, any,       rounding)   \
    X(round,               1, any,       rounding)   \
    X(divide,              2, floating,  divide)     \
    X(sqrt,                1, floating,  divide)     \
    X(hypot,               2, floating,  divide)     \
    X(floor_divide,        2, numeric,   remainder)  \
    X(remainder,           2, numeric,   remainder)  \
    X(pow,                 2, numeric,   power)      \
    X(exp,                 1, floating,  exponential)\
    X(exp2,                1, floating,  exponential)\
    X(expm1,               1, floating,  exponential)\
    X(log,                 1, floating,  logarithm)  \
    X(log2,                1, floating,  logarithm)  \
    X(log10,               1, floating,  logarithm)  \
    X(log1p,               1, floating,  logarithm)  \
    X(sin,                 1, floating,  circular)   \
    X(cos,                 1, floating,  circular)   \
    X(tan,                 1, floating,  circular)   \
    X(asin,                1, floating,  angle)      \
    X(acos,                1, floating,  angle)      \
    X(atan,                1, floating,  angle)      \
    X(atan2,               2, floating,  angle)      \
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
    X(signbit,             1, classify,  compare)    \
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
enum class Rule { any, signs, numeric, floating, compare, classify, logical, bits, shift };

/// A row of the table.
struct Operation {
    std::string_view name;
    int arity;
    Rule rule;
    std::string_view file;
};

/// Whether an operation is defined for operands that promote to `common`.
constexpr bool accepts(Rule rule, DType common) {
    if (rule == Rule::signs) return common != DType::boolean;
    return (rule != Rule::bits && rule != Rule::shift) || common != DType::float32;
}

/// The type that the operands are converted to.
constexpr DType operand_type(Rule rule, DType common) {
    if (rule == Rule::floating || rule == Rule::classify) return DType::float32;
    if (rule == Rule::logical) return DType::boolean;
    return rule == Rule::numeric || rule == Rule::shift ? promote(common, DType::int32) : common;
}

/// The type of the result.
constexpr DType result_type(Rule rule, DType common) {
    return rule == Rule::compare || rule == Rule::classify ? DType::boolean : operand_type(rule, common);
}

/// The row with the given name; throws an ArgumentError if there is none.
const Operation& operation(std::string_view name);

} // namespace tx::graph
