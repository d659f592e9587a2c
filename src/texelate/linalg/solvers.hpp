// Iterative solvers for a x = b, where a is a sparse matrix, a dense one or a function.
#pragma once

#include <texelate/linalg/sparse.hpp>

namespace tx::linalg {

class AnyOperator;

/// A linear map from vectors to vectors. Sparse and dense matrices convert to one.
class Operator {
public:
    using Function = std::function<Array<float>(const Array<float>&)>;

    /// A map of shape {rows, columns}. Only bicg, qmr and lsqr need `transposed`.
    Operator(Shape shape, Function apply, Function transposed = {});
    Operator(const CsrMatrix& matrix);
    Operator(const Array<float>& matrix);
    /// From and to the class of linalg.hpp.
    explicit Operator(const AnyOperator& any);
    const AnyOperator& untyped() const { return *any_; }

    const Shape& shape() const;
    bool has_transposed() const;
    /// The product with a vector; throws a ShapeError if that, or the function's result, has the wrong shape.
    Array<float> operator()(const Array<float>& x) const;
    /// The product of the transpose with a vector.
    Array<float> transposed(const Array<float>& x) const;

private:
    std::shared_ptr<const AnyOperator> any_;
};

/// The Jacobi preconditioner, which divides by the diagonal; throws an ArgumentError if that holds a zero.
Operator jacobi(const CsrMatrix& matrix);
/// The same from a dense matrix, or from its diagonal as a vector.
Operator jacobi(const Array<float>& matrix_or_diagonal);

struct SolverOptions {
    /// The goal is |b - a x| <= max(rtol |b|, atol).
    double rtol = 1e-5;
    double atol = 0;
    /// By default ten times the number of unknowns.
    std::optional<std::int64_t> max_iterations{};
    /// The first guess; by default zero.
    std::optional<Array<float>> x0{};
    /// An approximate inverse of a. For cg it must be symmetric and definite.
    std::optional<Operator> preconditioner{};
    /// For gmres: the iterations between restarts.
    int restart = 20;
    /// For bicgstab_l: l, from 1 to 8.
    int degree = 2;
};

/// Why a solver stopped.
enum class Stop {
    /// The true residual meets the goal.
    converged,
    /// lsqr only: the goal is out of reach, and x minimises the residual to within rtol.
    least_squares,
    max_iterations,
    /// The residual no longer falls: the goal is beyond the precision, or beyond the method.
    stagnated,
    /// The method divided by zero or overflowed; the matrix may be singular.
    breakdown,
    /// cg only: the matrix or the preconditioner is singular or indefinite.
    indefinite
};

/// The enumerator's name, such as "max_iterations".
std::string to_text(Stop stop);

struct [[nodiscard]] Solution {
    /// Always finite, and an answer only if converged().
    Array<float> x;
    /// |b - a x|, computed afresh from x.
    double residual = 0;
    /// That divided by |b|, or 0 if b is zero.
    double relative_residual = 0;
    std::int64_t iterations = 0;
    Stop stop = Stop::converged;

    bool converged() const { return stop == Stop::converged || stop == Stop::least_squares; }
};

/// Conjugate gradients, for a symmetric definite matrix.
Solution cg(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Biconjugate gradients.
Solution bicg(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Stabilised biconjugate gradients.
Solution bicgstab(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// BiCGSTAB(l), which copes better with strong convection. An iteration is two products, as in bicgstab.
Solution bicgstab_l(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Conjugate gradients squared.
Solution cgs(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Restarted GMRES. An iteration is one product, not one cycle.
Solution gmres(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Least squares, for a matrix of any shape.
Solution lsqr(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// The quasi-minimal residual method, without look-ahead.
Solution qmr(const Operator& a, const Array<float>& b, const SolverOptions& options = {});
/// Transpose-free QMR. An iteration is one product.
Solution tfqmr(const Operator& a, const Array<float>& b, const SolverOptions& options = {});

} // namespace tx::linalg
