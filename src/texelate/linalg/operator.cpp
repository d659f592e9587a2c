// Linear operators and the Jacobi preconditioner.
#include <texelate/core/text.hpp>
#include <texelate/linalg/any_solvers.hpp>
#include <texelate/linalg/notation.hpp>

namespace tx::linalg {
namespace {

AnyArray checked_product(const AnyOperator::Function& function, const AnyArray& x, std::int64_t rows,
                         std::int64_t columns) {
    if (x.shape() != Shape{columns})
        throw ShapeError(concat("Operator: needs a vector of length ", columns, ", but the shape is ", x.shape()));
    const AnyArray y = function(stored(x));
    if (y.shape() != Shape{rows})
        throw ShapeError(concat("Operator: the function returned shape ", y.shape(), " instead of ", Shape{rows}));
    return astype(y, promote(x.dtype(), y.dtype()));
}

void expect_square(const Shape& shape) {
    if (shape.rank() != 2 || shape[0] != shape[1])
        throw ShapeError(concat("jacobi: needs one square matrix, but the shape is ", shape));
}

} // namespace

AnyOperator::AnyOperator(Shape shape, Function apply, Function adjoint, DType dtype)
    : shape_(std::move(shape)), apply_(std::move(apply)), adjoint_(std::move(adjoint)), dtype_(dtype) {
    if (shape_.rank() != 2 || shape_[0] < 0 || shape_[1] < 0)
        throw ShapeError(concat("Operator: needs the shape of a matrix, but got ", shape_));
    if (!apply_) throw ArgumentError("Operator: the function is empty");
}

AnyOperator::AnyOperator(const AnyCsrMatrix& matrix)
    : AnyOperator(
          matrix.shape(), [matrix](const AnyArray& x) { return matrix.times(x); },
          [matrix, kept = std::make_shared<std::optional<AnyCsrMatrix>>()](const AnyArray& x) {
              const auto scope = matrix.context().scope(); // Its lock also guards `kept`.
              if (!*kept) *kept = matrix.transposed(true);
              return (*kept)->times(x);
          },
          matrix.dtype()) {}

AnyOperator AnyOperator::dense(const AnyArray& matrix) {
    return {matrix.shape(), [matrix](const AnyArray& x) { return dynamic::matrix_product(stored(matrix), x); },
            [matrix](const AnyArray& x) { return dynamic::matrix_product(x, conj(stored(matrix))); }, matrix.dtype()};
}

AnyArray AnyOperator::operator()(const AnyArray& x) const { return checked_product(apply_, x, shape_[0], shape_[1]); }

AnyArray AnyOperator::adjoint(const AnyArray& x) const {
    if (!adjoint_) throw ArgumentError("Operator: no function was given for the transpose");
    return checked_product(adjoint_, x, shape_[1], shape_[0]);
}

AnyOperator jacobi(const AnyCsrMatrix& matrix) {
    expect_square(matrix.shape());
    return jacobi(matrix.diagonal());
}

AnyOperator jacobi(const AnyArray& matrix_or_diagonal) {
    const AnyArray& given = matrix_or_diagonal;
    if (given.rank() != 1) expect_square(given.shape());
    const AnyArray pivots = given.rank() == 1 ? given : diagonal(given);
    if (!is_finite(pivots)) throw ArgumentError("jacobi: the diagonal holds NaN or an infinity");
    if (holds_any(pivots == 0))
        throw ArgumentError(concat("jacobi: the diagonal is zero in row ", argmax(pivots == 0).item(), " (from 0)"));
    return {{pivots.size(), pivots.size()},
            [pivots](const AnyArray& x) { return x / pivots; },
            [pivots](const AnyArray& x) { return x / conj(pivots); },
            pivots.dtype()};
}

} // namespace tx::linalg
