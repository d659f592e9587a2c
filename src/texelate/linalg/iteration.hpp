// The driver that all the iterative solvers share. Not part of the public API.
// A method is only its recurrence, with its scalars on the GPU. The driver scales the problem, preconditions it,
// decides when to stop, checks the true residual, and starts the method again if rounding has misled it.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/linalg/any_solvers.hpp>
#include <texelate/linalg/scaling.hpp>

namespace tx::linalg::detail {

/// What a method solves, from x = 0. The length of b is 1, and a stretches a typical vector by `gain`, not far from 1.
struct System {
    AnyOperator::Function a;
    AnyOperator::Function a_adjoint;
    /// Empty unless the method preconditions for itself.
    AnyOperator::Function preconditioner;
    double gain = 1;
    AnyArray b;
};

/// Where an iteration has got to.
struct Step {
    AnyArray x;
    /// |b - a x|^2 by the method's own reckoning, or a signal(). NaN and infinity mean a breakdown.
    AnyArray progress;
    /// b - a x, from the methods that smoothed() is used on.
    AnyArray r{};
};

/// Each call makes one iteration.
using Stepper = std::function<Step()>;

struct Method {
    std::string_view name;
    /// Begins at x, a vector of zeros, whose residual r is b.
    std::function<Stepper(const System&, AnyArray x, AnyArray r)> start;
    bool needs_adjoint = false;
    /// Otherwise the driver folds the preconditioner into a, on the right, which leaves residuals as they are.
    bool preconditions_itself = false;
    /// It takes any shape, and may stop at a minimum of the residual.
    bool least_squares = false;
    /// The most products in a row before a vector is rescaled.
    int degree = 1;
    /// Iterations between two looks from the host.
    int batch = 8;
};

/// The progress with which a method asks to stop.
constexpr float signal(Stop stop) { return -1.0f - static_cast<float>(stop); }

/// Checks the arguments and runs a method to its end.
SolutionOf<AnyArray> iterate(const Method& method, const AnyOperator& a, const AnyArray& b,
                             const AnySolverOptions& options);

// Recurrences are written in these few stored steps, so that all the methods share a handful of shaders.
inline AnyArray inner(const AnyArray& x, const AnyArray& y) { return stored(dot(conj(x), y)); }
inline AnyArray squared_length(const AnyArray& x) { return real(inner(x, x)); }
inline AnyArray ratio(const AnyArray& a, const AnyArray& b) { return stored(a / b); }
inline AnyArray plus_times(const AnyArray& x, const AnyArray& a, const AnyArray& y) { return stored(x + a * y); }
inline AnyArray minus_times(const AnyArray& x, const AnyArray& a, const AnyArray& y) { return stored(x - a * y); }

} // namespace tx::linalg::detail
