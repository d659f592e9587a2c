// Solutions and inverses, from LU.
#include <texelate/linalg/common.hpp>
#include <texelate/linalg/kernels.hpp>

namespace tx::linalg {
namespace {

/// Rounding leaves a singular matrix with an estimated condition number above this, rather than an infinite one.
double worst_condition(const AnyArray& a) { return 0.25 / Precision(a).epsilon; }

/// Solves each small real system in one call of a kernel, if that can vouch for all of them.
std::optional<AnyArray> solve_in_one_pass(const AnyArray& a, const AnyArray& b) {
    static const TypedKernel kernel("small_solve", "panel", Edge::zero);
    // A call inverts its matrix, which is too much to repeat for each of many columns.
    if (is_complex(a.dtype()) || a.shape()[1] > 8 || b.shape()[2] > 8 || b.size() == 0) return {};
    const std::vector<AnyArray> halves =
        kernel(a.dtype(), {b.shape()[0], b.shape()[2]},
               {{"a", to_strips(a)}, {"b", b}, {"worst_condition", worst_condition(a)}});
    const AnyArray x = block(matrix_transpose(concatenate(halves, 2)), {0, a.shape()[1]});
    return is_finite(x) ? std::optional(x) : std::nullopt;
}

/// Seeded normal values, the same for each matrix of a stack.
AnyArray noise_for(const AnyArray& a, std::int64_t rows, std::int64_t columns) {
    const AnyArray noise = random_normal(a.context(), {rows, columns}, 1);
    return broadcast_to(astype(noise, a.dtype()), {a.shape()[0], rows, columns});
}

/// Factors balanced matrices: by LU, or if that grows by QR, which cannot.
DirectSolver factored(const Job& job, const AnyArray& a) {
    const PackedLu packed = packed_lu(job, a);
    if (holds_any(has_grown(packed))) {
        return [&job, factors = householder_qr(job, a, a.shape()[1])](const AnyArray& b) {
            return substitute(job, factors.r, adjoint_times(factors.q, b), false);
        };
    }
    expect_pivots(job, packed.factors);
    return [&job, packed](const AnyArray& b) {
        const AnyArray y = substitute_unit(job, packed.factors, pick(b, packed.permutation));
        return substitute(job, packed.factors, y, false);
    };
}

/// Solves for the columns of b, and refuses a matrix that is singular to working precision.
AnyArray checked_solve(const Job& job, const AnyArray& a, const AnyArray& b) {
    const std::int64_t count = b.shape()[2];
    if (a.size() == 0) return b;
    const Balanced balanced(a);
    const DirectSolver solver = factored(job, balanced.matrix);
    bool estimated = false;
    const auto solve_and_check = [&](const AnyArray& rhs) {
        if (std::exchange(estimated, true)) return solver(rhs);
        // A few random columns ride along. The mean square length of their solutions estimates |inverse|^2.
        constexpr int probes = 4;
        const AnyArray y = solver(concatenate({rhs, noise_for(a, a.shape()[1], probes)}, 2));
        const AnyArray condition = lengths(block(y, {}, {count}), {1, 2}) * max(lengths(balanced.matrix, 1), along(2));
        job.refuse<SingularMatrixError>(!(condition < worst_condition(a) * std::sqrt(double{probes})),
                                        "the matrix is singular to ", Precision(a).dtype,
                                        "'s precision (its condition number is above ",
                                        std::llround(worst_condition(a)), "); lstsq and lu_solve accept it");
        return block(y, {}, {0, count});
    };
    return count == 0 ? solve_and_check(b) : balanced.solve(job, b, solve_and_check);
}

/// Throws if a column of u is far larger than that of l u, whose length a few random combinations of rows estimate.
void expect_little_growth(const Job& job, const AnyArray& l, const AnyArray& upper) {
    constexpr int probes = 8;
    const AnyArray u = scaled(upper, -largest_exponent(upper, 1));
    const AnyArray sizes = at(lengths(times(times(noise_for(l, probes, l.shape()[1]), l), u), 1), 0, 1);
    job.refuse<LinAlgError>(sizes < std::sqrt(double{probes}) / 1024 && diagonal(u) != 0,
                            "elimination made the elements of u over 1000 times those of the matrix, so its rounding ",
                            "would spoil the solution; use solve");
}

} // namespace

AnyArray solve(const AnyArray& a, const AnyArray& b, const Control& control) {
    expect_squares("solve", a.shape());
    Job job("solve", a, control, b);
    // A small system's solution is finite only if its arguments are, which saves looking at them.
    if (const auto x = solve_in_one_pass(job.matrices(a), job.unchecked_columns())) return job.solution(*x);
    const AnyArray columns = job.columns();
    return job.solution(checked_solve(job, job.finite(job.matrices(a)), columns));
}

AnyArray inv(const AnyArray& matrices, const Control& control) {
    expect_squares("inv", matrices.shape());
    Job job("inv", matrices, control);
    const AnyArray a = job.finite(job.matrices(matrices));
    const AnyArray identity = identities(a, a.shape()[1], a.shape()[1]);
    const auto small = solve_in_one_pass(a, identity);
    return job.result(small ? *small : checked_solve(job, a, identity));
}

AnyArray lu_solve(const LuOf<AnyArray>& factors, const AnyArray& b, const Control& control) {
    const Shape& shape = factors.l.shape();
    expect_squares("lu_solve", shape);
    if (factors.u.shape() != shape || factors.permutation.shape() != Shape({shape.begin(), shape.end() - 1}))
        throw ShapeError(concat("lu_solve: needs the factors of a square matrix, but their shapes are ",
                                factors.permutation.shape(), ", ", shape, " and ", factors.u.shape()));
    Job job("lu_solve", astype(factors.l, promote(factors.l.dtype(), factors.u.dtype())), control, b);
    const AnyArray rhs = take_along_axis(job.columns(), expand_dims(job.flattened(factors.permutation, 1), 2), 1);
    const AnyArray l = job.finite(tril(job.matrices(factors.l), -1) + identities(rhs, shape[-1], shape[-1]));
    const AnyArray u = job.finite(triu(job.matrices(factors.u)));
    expect_little_growth(job, l, u);
    return job.solution(refined_substitution(job, u, refined_substitution(job, l, rhs, true), false));
}

} // namespace tx::linalg
