// The driver that all the iterative solvers share. Not part of the public API.
// A method is only its recurrence, with its scalars on the GPU. The driver scales the problem, preconditions it,
// decides when to stop, checks the true residual, and starts the method again if rounding has misled it.
#pragma once

#include <texelate/linalg/common.hpp>
#include <texelate/linalg/solvers.hpp>

namespace tx::linalg::detail {

/// What a method solves, from x = 0. The length of b is 1, and a stretches a typical vector by `gain`, not far from 1.
struct System {
    Operator::Function a;
    Operator::Function a_transposed;
    /// Empty unless the method preconditions for itself.
    Operator::Function preconditioner;
    double gain = 1;
    Floats b;
};

/// Where an iteration has got to.
struct Step {
    Floats x;
    /// |b - a x|^2 by the method's own reckoning, or a signal(). NaN and infinity mean a breakdown.
    Floats progress;
    /// b - a x, from the methods that smoothed() is used on.
    Floats r{};
};

/// Each call makes one iteration.
using Stepper = std::function<Step()>;

struct Method {
    std::string_view name;
    /// Begins at x, a stored vector of zeros, whose residual r is b.
    std::function<Stepper(const System&, Floats x, Floats r)> start;
    bool needs_transpose = false;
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
Solution iterate(const Method& method, const Operator& a, const Floats& b, const SolverOptions& options);

// Recurrences are written in these few stored steps, so that all the methods share a handful of shaders.
inline Floats inner(const Floats& x, const Floats& y) { return dot(x, y).evaluate(); }
inline Floats ratio(const Floats& a, const Floats& b) { return (a / b).evaluate(); }
inline Floats plus_times(const Floats& x, const Floats& a, const Floats& y) { return (x + a * y).evaluate(); }
inline Floats minus_times(const Floats& x, const Floats& a, const Floats& y) { return (x - a * y).evaluate(); }

} // namespace tx::linalg::detail
