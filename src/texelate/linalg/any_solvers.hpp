// The iterative solvers of solvers.hpp, in any floating type. Where those need a symmetric matrix or a transpose, these
// need a Hermitian one or the conjugate transpose.
#pragma once

#include <texelate/linalg/any_sparse.hpp>
#include <texelate/linalg/solvers.hpp>

namespace tx::linalg {

/// A linear map from vectors to vectors. Sparse and dense matrices convert to one.
class AnyOperator {
public:
    using Function = std::function<AnyArray(const AnyArray&)>;

    /// A map of shape {rows, columns}. Only bicg, qmr and lsqr need `adjoint`. A solver works in the type in which
    /// `dtype` meets those of b, x0 and the preconditioner, and gives the functions vectors of that type.
    AnyOperator(Shape shape, Function apply, Function adjoint = {}, DType dtype = DType::float32);
    AnyOperator(const AnyCsrMatrix& matrix);
    template <std::derived_from<AnyArray> A> AnyOperator(const A& matrix) : AnyOperator(dense(matrix)) {}

    const Shape& shape() const { return shape_; }
    DType dtype() const { return dtype_; }
    bool has_adjoint() const { return static_cast<bool>(adjoint_); }
    /// The product with a vector; throws a ShapeError if that, or the function's result, has the wrong shape.
    AnyArray operator()(const AnyArray& x) const;
    /// The product of the conjugate transpose with a vector.
    AnyArray adjoint(const AnyArray& x) const;

private:
    static AnyOperator dense(const AnyArray& matrix);

    Shape shape_;
    Function apply_;
    Function adjoint_;
    DType dtype_;
};

AnyOperator jacobi(const AnyCsrMatrix& matrix);
AnyOperator jacobi(const AnyArray& matrix_or_diagonal);

/// As SolverOptions.
struct AnySolverOptions {
    double rtol = 1e-5;
    double atol = 0;
    std::optional<std::int64_t> max_iterations{};
    std::optional<AnyArray> x0{};
    std::optional<AnyOperator> preconditioner{};
    int restart = 20;
    int degree = 2;
};

/// As Solution, for arrays of type A.
template <class A> struct [[nodiscard]] SolutionOf {
    A x;
    double residual = 0;
    double relative_residual = 0;
    std::int64_t iterations = 0;
    Stop stop = Stop::converged;

    bool converged() const { return stop == Stop::converged || stop == Stop::least_squares; }
};

#define TEXELATE_SOLVERS(X) X(cg) X(bicg) X(bicgstab) X(bicgstab_l) X(cgs) X(gmres) X(lsqr) X(qmr) X(tfqmr)

#define TEXELATE_SOLVER(name)                                                                                          \
    SolutionOf<AnyArray> name(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options = {});
TEXELATE_SOLVERS(TEXELATE_SOLVER)
#undef TEXELATE_SOLVER

} // namespace tx::linalg
