// What takes stacks of matrices: products, powers, distances and norms, as thin layers over tx::pairwise and
// reductions.
#include <texelate/linalg/common.hpp>

#include <numeric>

namespace tx::linalg {
namespace {

void expect_stack(std::string_view operation, const Floats& a) {
    if (a.rank() < 2) throw ShapeError(concat(operation, ": needs at least two axes, but the shape is ", a.shape()));
}

} // namespace

Floats matrix_transpose(const Floats& a) {
    expect_stack("matrix_transpose", a);
    std::vector<int> order(a.rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[a.rank() - 2], order[a.rank() - 1]);
    return transpose(a, order);
}

Floats tril(const Floats& a, Index diagonal) {
    expect_stack("tril", a);
    const std::int64_t last = std::clamp(diagonal.value, -a.shape()[-2], a.shape()[-1]);
    return where(column_numbers(a) - row_numbers(a) <= last, a, 0);
}

Floats triu(const Floats& a, Index diagonal) {
    expect_stack("triu", a);
    const std::int64_t first = std::clamp(diagonal.value, -a.shape()[-2], a.shape()[-1]);
    return where(column_numbers(a) - row_numbers(a) >= first, a, 0);
}

Floats matmul(const Floats& a, const Floats& b, const MatmulOptions& options) {
    // The axis of each operand that is summed over.
    const int along_a = a.rank() > 1 && options.transpose_a ? -2 : -1;
    const int along_b = b.rank() > 1 && !options.transpose_b ? -2 : -1;
    if (a.rank() == 0 || b.rank() == 0 || a.shape()[along_a] != b.shape()[along_b])
        throw ShapeError(concat("matmul: cannot multiply shapes ", a.shape(), options.transpose_a ? " transposed" : "",
                                " and ", b.shape(), options.transpose_b ? " transposed" : ""));

    // With a vector no element of the matrix is used twice, so a plain reduction is as quick as can be.
    const auto with_vector = [](const Floats& matrix, const Floats& vector, int axis) {
        return dot(matrix, axis == -1 ? vector : expand_dims(vector, 1), {.axis = axis});
    };
    if (b.rank() == 1) return with_vector(a, b, along_a);
    if (a.rank() == 1) return with_vector(b, a, along_b);
    return pairwise(along_a == -1 ? a : matrix_transpose(a), along_b == -1 ? b : matrix_transpose(b));
}

Floats matrix_power(const Floats& a, Index power) {
    expect_stack("matrix_power", a);
    if (a.shape()[-1] != a.shape()[-2])
        throw ShapeError(concat("matrix_power: needs square matrices, but the shape is ", a.shape()));
    if (power.value == 0) return broadcast_to(eye(a.context(), a.shape()[-1]), a.shape());

    const auto bits = static_cast<std::uint64_t>(power.value);
    Floats base = power.value < 0 ? inv(a) : a.evaluate();
    Floats result;
    for (std::uint64_t left = power.value < 0 ? 0 - bits : bits; left != 0; left /= 2) {
        if (left % 2 == 1) result = result.has_value() ? matmul(result, base).evaluate() : base;
        if (left > 1) base = matmul(base, base).evaluate();
    }
    return result;
}

Floats pairwise_distances(const Floats& a, const Floats& b, Metric metric) {
    if (a.rank() < 2 || b.rank() < 2 || a.shape()[-1] != b.shape()[-1])
        throw ShapeError(concat("pairwise_distances: shapes ", a.shape(), " and ", b.shape(),
                                " are not matrices with rows of one length"));
    if (metric == Metric::manhattan) return pairwise(a, b, Pairing::manhattan);
    if (metric == Metric::chebyshev) return pairwise(a, b, Pairing::chebyshev);
    evaluate(a, b);
    if (metric == Metric::cosine) {
        const auto directions = [](const Floats& x) {
            const Floats rows = scaled(x, -largest_exponent(x, -1)).evaluate();
            const Floats lengths = norm(rows, {.axis = -1, .keepdims = true}).evaluate();
            return where(lengths == 0, 0, rows / lengths);
        };
        return clip(1 - pairwise(directions(a), directions(b)), 0, 2);
    }
    // Bringing the largest value to 2^48 leaves room for the sum, and the most room below for small differences.
    const auto exponent = [](const Floats& x) { return reshape(largest_exponent(where(isfinite(x), x, 0)), {}); };
    const Floats shift = (maximum(exponent(a), exponent(b)) - 48).evaluate();
    const Floats squares = pairwise(scaled(a, -shift), scaled(b, -shift), Pairing::squared_distance);
    return scaled(sqrt(squares), shift);
}

Floats matrix_norm(const Floats& a, MatrixNorm ord) {
    expect_stack("matrix_norm", a);
    const auto largest = [](const Floats& x) {
        return x.shape()[-1] == 0 ? sum(x, {.axis = -1}) : max(x, {.axis = -1});
    };
    const auto least = [](const Floats& x) { return min(x, {.axis = -1}); };
    const auto sums = [&](int axis) { return sum(abs(a), {.axis = axis}); };
    switch (ord) {
    case MatrixNorm::frobenius: return norm(a, {.axis = {-2, -1}});
    case MatrixNorm::nuclear: return sum(svdvals(a));
    case MatrixNorm::one: return largest(sums(-2));
    case MatrixNorm::minus_one: return least(sums(-2));
    case MatrixNorm::two: return largest(svdvals(a));
    case MatrixNorm::minus_two: return least(svdvals(a));
    case MatrixNorm::inf: return largest(sums(-1));
    case MatrixNorm::minus_inf: return least(sums(-1));
    }
    throw ArgumentError("matrix_norm: unknown order");
}

} // namespace tx::linalg
