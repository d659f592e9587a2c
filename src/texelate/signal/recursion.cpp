#include <texelate/signal/recursion.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tx::signal::detail {
namespace {

/// An exact sum, held as doubles that share no digits, the least first.
class ExactSum {
public:
    ExactSum& add(const Precise& a, const Precise& b = {1}) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t j = 0; i + j < b.size() && b[j] != 0; ++j) {
                // Being volatile, the product cannot be fused into the sums that follow.
                const volatile double product = a[i] * b[j];
                add_one(product);
                add_one(std::fma(a[i], b[j], -product));
            }
        }
        return *this;
    }

    Precise rounded() {
        Precise result{};
        for (double& term : result) add_one(-(term = std::accumulate(parts_.begin(), parts_.end(), 0.0)));
        return result;
    }

private:
    void add_one(double x) {
        if (x == 0) return;
        std::size_t kept = 0;
        for (const double part : parts_) {
            const double sum = x + part, taken = sum - x, lost = (x - (sum - taken)) + (part - taken);
            if (lost != 0 && std::isfinite(lost)) parts_[kept++] = lost;
            x = sum;
        }
        parts_.resize(kept);
        parts_.push_back(x);
    }

    std::vector<double> parts_;
};

} // namespace

State Recursion::impulse() const {
    State state;
    for (std::int64_t k = 1; k <= order(); ++k)
        state.push_back(ExactSum().add({b_[k]}).add({b_[0]}, {-a_[k]}).rounded());
    return state;
}

State Recursion::unit(std::int64_t k) const {
    State state(order());
    state[k] = {1};
    return state;
}

std::vector<State> Recursion::orbit(State state, std::int64_t steps) const {
    std::vector<State> states{state};
    while (std::ssize(states) <= steps) {
        const Precise y = state[0];
        for (std::int64_t k = 1; k <= order(); ++k)
            state[k - 1] = ExactSum().add(k < order() ? state[k] : Precise{}).add(y, {-a_[k]}).rounded();
        states.push_back(state);
    }
    return states;
}

// A step moves each unit state but the first down by one, so each column of a power is a step on from the next.
std::vector<State> Recursion::with_last_column(State column) const {
    std::vector<State> columns = orbit(std::move(column), order() - 1);
    std::ranges::reverse(columns);
    return columns;
}

std::vector<State> Recursion::power(std::int64_t steps) const {
    return with_last_column(orbit(unit(order() - 1), steps).back());
}

std::vector<State> Recursion::squared(const std::vector<State>& columns) const {
    State last;
    for (std::int64_t row = 0; row < order(); ++row) {
        ExactSum sum;
        for (std::int64_t k = 0; k < order(); ++k) sum.add(columns[k][row], columns.back()[k]);
        last.push_back(sum.rounded());
    }
    return with_last_column(std::move(last));
}

} // namespace tx::signal::detail
