// Linear operators and the Jacobi preconditioner.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/solvers.hpp>

namespace tx::linalg {
namespace {

Floats checked_product(const Operator::Function& function, const Floats& x, std::int64_t rows, std::int64_t columns) {
    if (x.shape() != Shape{columns})
        throw ShapeError(concat("Operator: needs a vector of length ", columns, ", but the shape is ", x.shape()));
    Floats y = function(x.evaluate());
    if (y.shape() != Shape{rows})
        throw ShapeError(concat("Operator: the function returned shape ", y.shape(), " instead of ", Shape{rows}));
    return y;
}

} // namespace

Operator::Operator(Shape shape, Function apply, Function transposed)
    : shape_(std::move(shape)), apply_(std::move(apply)), transposed_(std::move(transposed)) {
    if (shape_.rank() != 2 || shape_[0] < 0 || shape_[1] < 0)
        throw ShapeError(concat("Operator: needs the shape of a matrix, but got ", shape_));
    if (!apply_) throw ArgumentError("Operator: the function is empty");
}

Operator::Operator(const CsrMatrix& matrix)
    : Operator(
          matrix.shape(), [matrix](const Floats& x) { return matmul(matrix, x); },
          [matrix, kept = std::make_shared<std::optional<CsrMatrix>>()](const Floats& x) {
              const auto scope = matrix.context().scope(); // Its lock also guards `kept`.
              if (!*kept) *kept = matrix_transpose(matrix);
              return matmul(**kept, x);
          }) {}

Operator::Operator(const Floats& matrix)
    : Operator(
          matrix.shape(), [matrix](const Floats& x) { return matmul(matrix.evaluate(), x); },
          [matrix](const Floats& x) { return matmul(x, matrix.evaluate()); }) {}

Floats Operator::operator()(const Floats& x) const { return checked_product(apply_, x, shape_[0], shape_[1]); }

Floats Operator::transposed(const Floats& x) const {
    if (!transposed_) throw ArgumentError("Operator: no function was given for the transpose");
    return checked_product(transposed_, x, shape_[1], shape_[0]);
}

Operator jacobi(const CsrMatrix& matrix) {
    expect_square("jacobi", matrix.shape());
    return jacobi(matrix.diagonal());
}

Operator jacobi(const Floats& matrix_or_diagonal) {
    const Floats& given = matrix_or_diagonal;
    if (given.rank() != 1) expect_square("jacobi", given.shape());
    const Floats pivots = finite_input("jacobi", given.rank() == 1 ? given : diagonal(given), "the diagonal");
    if (any(pivots == 0).item())
        throw ArgumentError(concat("jacobi: the diagonal is zero in row ", argmax(pivots == 0).item(), " (from 0)"));
    const auto apply = [pivots](const Floats& x) { return x / pivots; };
    return {{pivots.size(), pivots.size()}, apply, apply};
}

} // namespace tx::linalg
