// What a recursive filter does to its state, worked out on the host from its coefficients alone. Not part of the public
// API.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tx::signal::detail {

/// A number as the sum of three doubles, the greatest first. Squaring the transition matrix of a narrow filter cancels
/// more digits than two would have.
using Precise = std::array<double, 3>;
using State = std::vector<Precise>;

/// The transposed direct form II. A step is y = b[0] x + s[0], and s[k] = s[k + 1] + b[k + 1] x - a[k + 1] y.
class Recursion {
public:
    /// The two have one length of at least 2, and a[0] is 1.
    Recursion(std::vector<double> b, std::vector<double> a) : b_(std::move(b)), a_(std::move(a)) {}

    std::int64_t order() const { return std::ssize(a_) - 1; }
    double direct_gain() const { return b_[0]; }
    /// The state that a sample of 1 leaves.
    State impulse() const;
    /// The state whose component k is 1.
    State unit(std::int64_t k) const;
    /// A state and so many that follow it with no input.
    std::vector<State> orbit(State state, std::int64_t steps) const;

    /// The columns of the matrix that takes so many steps, and of the one that takes twice as many as another.
    std::vector<State> power(std::int64_t steps) const;
    std::vector<State> squared(const std::vector<State>& columns) const;

private:
    std::vector<State> with_last_column(State column) const;

    std::vector<double> b_, a_;
};

} // namespace tx::signal::detail
