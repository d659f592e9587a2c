// Triangles, powers, distances and norms, as thin layers over products and reductions.
#include <texelate/linalg/common.hpp>

#include <texelate/ops/matmul/product.hpp>

#include <numeric>

namespace tx::linalg {

AnyArray matrix_transpose(const AnyArray& a) {
    expect_matrices("matrix_transpose", a.shape());
    std::vector<int> order(a.rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[a.rank() - 2], order[a.rank() - 1]);
    return transpose(a, order);
}

AnyArray adjoint(const AnyArray& a) {
    expect_matrices("adjoint", a.shape());
    return is_complex(a.dtype()) ? conj(matrix_transpose(a)) : matrix_transpose(a);
}

AnyArray tril(const AnyArray& a, Index diagonal) {
    expect_matrices("tril", a.shape());
    const std::int64_t last = std::clamp(diagonal.value, -a.shape()[-2], a.shape()[-1]);
    return where(column_numbers(a) - row_numbers(a) <= last, a, 0);
}

AnyArray triu(const AnyArray& a, Index diagonal) {
    expect_matrices("triu", a.shape());
    const std::int64_t first = std::clamp(diagonal.value, -a.shape()[-2], a.shape()[-1]);
    return where(column_numbers(a) - row_numbers(a) >= first, a, 0);
}

Array<float> matmul(const Array<float>& a, const Array<float>& b, const MatmulOptions& options) {
    // The axis of each operand that is summed over.
    const int along_a = a.rank() > 1 && options.transpose_a ? -2 : -1;
    const int along_b = b.rank() > 1 && !options.transpose_b ? -2 : -1;
    if (a.rank() == 0 || b.rank() == 0 || a.shape()[along_a] != b.shape()[along_b])
        throw ShapeError(concat("matmul: cannot multiply shapes ", a.shape(), options.transpose_a ? " transposed" : "",
                                " and ", b.shape(), options.transpose_b ? " transposed" : ""));

    // With a vector no element of the matrix is used twice, so a plain reduction is as quick as can be.
    const auto with_vector = [](const Array<float>& matrix, const Array<float>& vector, int axis) {
        return dot(matrix, axis == -1 ? vector : expand_dims(vector, 1), {.axis = axis});
    };
    if (b.rank() == 1) return with_vector(a, b, along_a);
    if (a.rank() == 1) return with_vector(b, a, along_b);
    if (along_a == -1 && along_b == -2) return Array<float>(dynamic::matrix_product(a, b));
    return pairwise(along_a == -1 ? a : matrix_transpose(a), along_b == -1 ? b : matrix_transpose(b));
}

AnyArray matrix_power(const AnyArray& a, Index power, const Control& control) {
    expect_squares("matrix_power", a.shape());
    const std::int64_t n = a.shape()[-1];
    if (power.value == 0) return broadcast_to(dynamic::eye(a.context(), n, n, 0, a.dtype()), a.shape());

    const auto bits = static_cast<std::uint64_t>(power.value);
    AnyArray base = power.value < 0 ? inv(a, control) : a;
    AnyArray result;
    for (std::uint64_t left = power.value < 0 ? 0 - bits : bits; left != 0; left /= 2) {
        if (left % 2 == 1) result = result.has_value() ? stored(times(result, base)) : base;
        if (left > 1) base = stored(times(base, base));
    }
    return result;
}

Array<float> pairwise_distances(const Array<float>& a, const Array<float>& b, Metric metric) {
    if (a.rank() < 2 || b.rank() < 2 || a.shape()[-1] != b.shape()[-1])
        throw ShapeError(concat("pairwise_distances: shapes ", a.shape(), " and ", b.shape(),
                                " are not matrices with rows of one length"));
    if (const Pairing pairing = tx::detail::pairing_of(metric); pairing != Pairing::squared_distance)
        return pairwise(a, b, pairing);
    evaluate(a, b);
    if (metric == Metric::cosine) {
        const auto directions = [](const AnyArray& x) {
            const AnyArray rows = scaled(x, -largest_exponent(x, -1));
            const AnyArray sizes = lengths(rows, -1);
            return Array<float>(where(sizes == 0, 0, rows / sizes));
        };
        return clip(1 - pairwise(directions(a), directions(b)), 0, 2);
    }
    // Bringing the largest value to 2^48 leaves room for the sum, and the most room below for small differences.
    const auto exponent = [](const AnyArray& x) { return reshape(largest_exponent(where(isfinite(x), x, 0), {}), {}); };
    const AnyArray shift = maximum(exponent(a), exponent(b)) - 48;
    const auto shifted = [&](const AnyArray& x) { return Array<float>(scaled(x, -shift)); };
    return Array<float>(scaled(sqrt(pairwise(shifted(a), shifted(b), Pairing::squared_distance)), shift));
}

AnyArray matrix_norm(const AnyArray& a, MatrixNorm ord, const Control& control) {
    expect_matrices("matrix_norm", a.shape());
    const auto largest = [](const AnyArray& x) {
        return x.shape()[-1] == 0 ? sum(x, {.axis = -1}) : max(x, {.axis = -1});
    };
    const auto least = [](const AnyArray& x) { return min(x, {.axis = -1}); };
    const auto sums = [&](int axis) {
        return sum(abs(astype(a, tx::detail::floating_type(a.dtype()))), {.axis = axis});
    };
    switch (ord) {
    case MatrixNorm::frobenius: return dynamic::norm(a, {.axis = {-2, -1}});
    case MatrixNorm::nuclear: return sum(svdvals(a, control), {.axis = -1});
    case MatrixNorm::one: return largest(sums(-2));
    case MatrixNorm::minus_one: return least(sums(-2));
    case MatrixNorm::two: return largest(svdvals(a, control));
    case MatrixNorm::minus_two: return least(svdvals(a, control));
    case MatrixNorm::inf: return largest(sums(-1));
    case MatrixNorm::minus_inf: return least(sums(-1));
    }
    throw ArgumentError("matrix_norm: unknown order");
}

} // namespace tx::linalg
