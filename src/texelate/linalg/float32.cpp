// The float32 functions and classes that texelate.hpp declares, over those that take any type.
#include <texelate/linalg.hpp>
#include <texelate/linalg/job.hpp>

namespace tx::linalg {
namespace {

using Floats = Array<float>;

AnyOperator::Function untyped_function(Operator::Function function) {
    if (!function) return {};
    return [function = std::move(function)](const AnyArray& x) { return function(Floats(x)); };
}

} // namespace

Floats matrix_transpose(const Floats& a) { return matrix_transpose<float>(a); }
Floats tril(const Floats& a, Index diagonal) { return tril<float>(a, diagonal); }
Floats triu(const Floats& a, Index diagonal) { return triu<float>(a, diagonal); }
Floats matrix_norm(const Floats& a, MatrixNorm ord) { return matrix_norm<float>(a, ord); }
Floats matrix_power(const Floats& a, Index power) { return matrix_power<float>(a, power); }
Floats cholesky(const Floats& a) { return cholesky<float>(a); }
Floats eigvalsh(const Floats& a) { return eigvalsh<float>(a); }
Floats svdvals(const Floats& a) { return svdvals<float>(a); }
Floats solve(const Floats& a, const Floats& b) { return solve<float>(a, b); }
Floats inv(const Floats& a) { return inv<float>(a); }
Floats pinv(const Floats& a, std::optional<double> rtol) { return pinv<float>(a, rtol); }
double det(const Floats& a) { return det<float>(a); }
std::int64_t matrix_rank(const Floats& a, std::optional<double> rtol) { return matrix_rank(untyped(a), rtol); }

Floats solve_triangular(const Floats& a, const Floats& b, const TriangularOptions& options) {
    return solve_triangular<float>(a, b, options);
}

Floats lu_solve(const Lu& factors, const Floats& b) {
    return lu_solve<float>({factors.permutation, factors.l, factors.u}, b);
}

Lu lu(const Floats& a) {
    const auto [permutation, l, u] = lu<float>(a);
    return {permutation, l, u};
}

Qr qr(const Floats& a, Factors factors) {
    const auto [q, r] = qr<float>(a, factors);
    return {q, r};
}

Slogdet slogdet(const Floats& a) {
    const auto [direction, logabsdet] = slogdet<float>(a);
    return {direction, logabsdet};
}

Eigh eigh(const Floats& a) {
    const auto [values, vectors] = eigh<float>(a);
    return {values, vectors};
}

Svd svd(const Floats& a, Factors factors) {
    const auto [u, s, vh] = svd<float>(a, factors);
    return {u, s, vh};
}

Lstsq lstsq(const Floats& a, const Floats& b, std::optional<double> rtol) {
    expect_one_matrix("lstsq", a.shape(), "lstsq<float>");
    const auto [x, residual_norms, rank, singular_values] = lstsq<float>(a, b, rtol);
    return {x, residual_norms, rank.item(), singular_values};
}

CsrMatrix::CsrMatrix(const AnyCsrMatrix& any)
    : any_(std::make_shared<AnyCsrMatrix>(any)), shape_(any.shape()), offsets_(any.offsets()), columns_(any.columns()),
      values_(any.values()) {}

CsrMatrix::CsrMatrix(const Context& gpu, const Triplets& entries)
    : CsrMatrix(AnyCsrMatrix::from_triplets(gpu, {entries.rows, entries.columns}, entries.row_indices,
                                            entries.column_indices, entries.values)) {}

CsrMatrix::CsrMatrix(const Context& gpu, const Shape& shape, std::span<const std::int32_t> offsets,
                     std::span<const std::int32_t> columns, std::span<const float> values)
    : CsrMatrix(AnyCsrMatrix::from_rows(gpu, shape, offsets, columns, values)) {}

Floats CsrMatrix::diagonal() const { return Floats(any_->diagonal()); }
Floats CsrMatrix::to_dense() const { return Floats(any_->to_dense()); }
Floats matmul(const CsrMatrix& a, const Floats& x) { return matmul(a.untyped(), x); }
CsrMatrix matrix_transpose(const CsrMatrix& a) { return CsrMatrix(a.untyped().transposed(false)); }

Operator::Operator(const AnyOperator& any) : any_(std::make_shared<AnyOperator>(any)) {}
Operator::Operator(Shape shape, Function apply, Function transposed)
    : Operator(
          AnyOperator(std::move(shape), untyped_function(std::move(apply)), untyped_function(std::move(transposed)))) {}
Operator::Operator(const CsrMatrix& matrix) : Operator(AnyOperator(matrix.untyped())) {}
Operator::Operator(const Floats& matrix) : Operator(AnyOperator(matrix)) {}

const Shape& Operator::shape() const { return any_->shape(); }
bool Operator::has_transposed() const { return any_->has_adjoint(); }
Floats Operator::operator()(const Floats& x) const { return Floats((*any_)(x)); }
Floats Operator::transposed(const Floats& x) const { return Floats(any_->adjoint(x)); }

Operator jacobi(const CsrMatrix& matrix) { return Operator(jacobi(matrix.untyped())); }
Operator jacobi(const Floats& matrix_or_diagonal) { return Operator(jacobi(untyped(matrix_or_diagonal))); }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_SOLVER(name)                                                                                          \
    Solution name(const Operator& a, const Floats& b, const SolverOptions& o) {                                        \
        const auto m = o.preconditioner ? std::optional(o.preconditioner->untyped()) : std::nullopt;                   \
        const auto found =                                                                                             \
            name<float>(a.untyped(), b, {o.rtol, o.atol, o.max_iterations, o.x0, m, o.restart, o.degree});             \
        return {found.x, found.residual, found.relative_residual, found.iterations, found.stop};                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_SOLVERS(TEXELATE_SOLVER)
#undef TEXELATE_SOLVER

} // namespace tx::linalg
