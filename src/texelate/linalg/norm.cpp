#include <texelate/linalg/common.hpp>

namespace tx::linalg {

using detail::Floats;

Floats matrix_norm(const Floats& a, MatrixNorm ord) {
    detail::expect_stack("matrix_norm", a);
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
