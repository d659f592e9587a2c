#include <texelate/linalg/kernels.hpp>

namespace tx::linalg::detail {

Ints row_numbers(const Floats& a) { return expand_dims(arange(a.context(), a.shape()[-2]), 1); }
Ints column_numbers(const Floats& a) { return arange(a.context(), a.shape()[-1]); }

void expect_matrix(std::string_view operation, const Floats& a) {
    if (a.rank() != 2) throw ShapeError(concat(operation, ": needs one matrix, but the shape is ", a.shape()));
}

void expect_square(std::string_view operation, const Floats& a) {
    if (a.rank() != 2 || a.shape()[0] != a.shape()[1])
        throw ShapeError(concat(operation, ": needs one square matrix, but the shape is ", a.shape()));
}

void expect_stack(std::string_view operation, const Floats& a) {
    if (a.rank() < 2) throw ShapeError(concat(operation, ": needs at least two axes, but the shape is ", a.shape()));
}

bool is_finite(const Floats& a) { return all(isfinite(a.evaluate())).item(); }

Floats finite_input(std::string_view operation, const Floats& a, std::string_view name) {
    if (!is_finite(a)) throw ArgumentError(concat(operation, ": ", name, " holds NaN or an infinity"));
    return a;
}

Floats finite_result(std::string_view operation, const Floats& result) {
    if (!is_finite(result)) throw LinAlgError(concat(operation, ": the result is too large for float32"));
    return result;
}

Floats right_hand_side(std::string_view operation, const Floats& a, const Floats& b) {
    if (b.rank() < 1 || b.rank() > 2 || b.shape()[0] != a.shape()[0])
        throw ShapeError(concat(operation, ": b of shape ", b.shape(), " does not fit a matrix of shape ", a.shape()));
    return finite_input(operation, b.rank() == 1 ? expand_dims(b, 1) : b, "b");
}

Floats exponent_of(const Floats& x) { return where(x > 0, clip(floor(log2(x)), -126, 126), 0); }

Floats largest_exponent(const Floats& a, const Axes& axes) {
    const ReduceOptions along{.axis = axes, .keepdims = true};
    if (a.size() == 0) return sum(a, along).evaluate();
    return exponent_of(max(abs(a), along).evaluate()).evaluate();
}

Floats scaled(const Floats& x, const Floats& exponent) {
    static const GlslFunction<float> function(std::string(linalg_file("scaled.glsl")), "linalg/scaled");
    return function(x, exponent);
}

} // namespace tx::linalg::detail
