// The compute back end's own bodies for dense float32 linear algebra, in which a work group takes many steps in one
// pass. linalg/ has the general ways, and calls these where they serve. Every array is a stack of finite matrices, with
// one leading axis. Not part of the public API.
#pragma once

#include <texelate/array/array.hpp>

#include <functional>

namespace tx::factor {

/// The rows that a work group can hold, and those that a small one can, whose steps are quicker.
inline constexpr std::int64_t most_rows = 4096;
inline constexpr std::int64_t quick_rows = 256;

/// Whether the functions here take a stack of that shape, in the context and the type of `like`.
bool takes(const AnyArray& like, const Shape& shape);
inline bool takes(const AnyArray& a) { return takes(a, a.shape()); }

/// Called between passes with the work so far, so that the caller can cancel.
using Poll = std::function<void(const AnyArray&)>;

/// Cholesky's factor, from a lower triangle of moderate size. What is above the diagonal means nothing,
/// and a zero on it marks a pivot that was not positive.
AnyArray cholesky(const AnyArray& a, const Poll& poll);

/// LU with partial pivoting, in LAPACK's packed form.
struct Eliminated {
    AnyArray permutation;
    AnyArray factors;
};
Eliminated eliminate(const AnyArray& a, const Poll& poll);

/// Solves l x = b, reading only what is below the diagonal of l and taking the diagonal as ones.
AnyArray substitute(const AnyArray& l, const AnyArray& b, const Poll& poll);

/// Householder's QR of matrices whose columns peak near 1 or less.
class Reflections {
public:
    Reflections(const AnyArray& a, Poll poll);
    /// r, with the reflections' vectors below its diagonal.
    AnyArray packed() const;
    /// The product of the square q with c.
    AnyArray times(const AnyArray& c) const;

private:
    Shape shape_;
    Poll poll_;
    AnyArray columns_;
    AnyArray taus_;
};

/// The side to which `sweep` needs its matrices padded with zeros.
inline std::int64_t swept_side(std::int64_t side) { return round_up(side, 32); }

/// One sweep of Jacobi's method over square matrices, each of which may have a second one beside it. It turns the rows
/// of both, so as to make those of the first orthogonal; or with `both_sides`, to make it diagonal, by its columns too.
/// linalg/jacobi.cpp explains `least_scale`.
AnyArray sweep(const AnyArray& a, bool both_sides, float least_scale, const Poll& poll);

} // namespace tx::factor
