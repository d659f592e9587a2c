// Joins the results of tiles, a few numbers for each, on the host.
#include <texelate/stream/detail/partial.hpp>

#include <algorithm>
#include <cmath>

namespace tx::stream::detail {
namespace {

/// The norm of two vectors joined, from the norm of each.
long double join_norms(long double a, long double b, double ord) {
    if (ord == 0 || std::isnan(a) || std::isnan(b)) return a + b;
    const long double scale = ord > 0 ? std::max(a, b) : std::min(a, b);
    if (std::isinf(ord) || std::isinf(scale) || scale == 0) return scale;
    return scale * std::pow(std::pow(a / scale, ord) + std::pow(b / scale, ord), 1 / static_cast<long double>(ord));
}

} // namespace

bool Merger::gives_integers() const {
    if (reduction == Reduction::argmin || reduction == Reduction::argmax || reduction == Reduction::count_nonzero)
        return true;
    return integral && reduction != Reduction::mean && reduction != Reduction::var && reduction != Reduction::stddev &&
           reduction != Reduction::norm;
}

void Merger::merge(State& state, const State& later) const {
    if (state.count == 0) {
        state = later;
        return;
    }
    if (later.count == 0) return;
    const std::int64_t count = state.count + later.count;
    switch (reduction) {
    case Reduction::prod: {
        int power = 0;
        state.value = std::frexp(state.value * later.value, &power);
        state.power += later.power + power;
        if ((state.exact == 0 && !state.overflowed) || (later.exact == 0 && !later.overflowed)) {
            state.exact = 0;
            state.overflowed = false;
        } else {
            state.overflowed |= __builtin_mul_overflow(state.exact, later.exact, &state.exact) || later.overflowed;
        }
        break;
    }
    case Reduction::var:
    case Reduction::stddev: { // Chan, Golub and LeVeque's update.
        const long double step = later.mean - state.mean, share = static_cast<long double>(later.count) / count;
        state.value += later.value + step * step * share * state.count;
        state.mean += step * share;
        break;
    }
    case Reduction::min:
    case Reduction::argmin:
    case Reduction::max:
    case Reduction::argmax: {
        // The earlier one wins a tie, and the first NaN wins outright.
        const bool least = reduction == Reduction::min || reduction == Reduction::argmin;
        const State &low = least ? later : state, &high = least ? state : later;
        if (integral ? low.exact < high.exact : !std::isnan(state.value) && !(low.value >= high.value)) state = later;
        break;
    }
    case Reduction::norm: state.value = join_norms(state.value, later.value, options.ord); break;
    default:
        state.value += later.value;
        state.overflowed |= __builtin_add_overflow(state.exact, later.exact, &state.exact) || later.overflowed;
    }
    state.count = count;
}

State Merger::empty() const {
    if (reduction == Reduction::min || reduction == Reduction::max || reduction == Reduction::argmin ||
        reduction == Reduction::argmax)
        throw ShapeError(to_text(reduction) + ": there are no elements to choose from");
    if (reduction == Reduction::prod) return {.exact = 1, .value = 1};
    return {.value = reduction == Reduction::norm && options.ord < 0 ? HUGE_VALL : 0};
}

void Merger::finish(const State& state, Result& result) const {
    if (reduction == Reduction::argmin || reduction == Reduction::argmax) {
        if (state.count == 0) throw ArgumentError(to_text(reduction) + ": a slice has nothing but NaN");
        return result.integers.push_back(state.position);
    }
    if (gives_integers()) {
        if (state.overflowed || state.exact > INT64_MAX || state.exact < INT64_MIN)
            throw LimitError(to_text(reduction) + ": the result does not fit 64 bits; give --float to work in float32");
        return result.integers.push_back(static_cast<std::int64_t>(state.exact));
    }
    const auto count = static_cast<long double>(state.count);
    long double value = std::ldexp(state.value, static_cast<int>(std::clamp<std::int64_t>(state.power, -999, 999)));
    if (reduction == Reduction::mean) value /= count;
    if (reduction == Reduction::var || reduction == Reduction::stddev) value /= std::max(count - options.ddof, 0.0L);
    result.floats.push_back(static_cast<float>(reduction == Reduction::stddev ? std::sqrt(value) : value));
}

} // namespace tx::stream::detail
