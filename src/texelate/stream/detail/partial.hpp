// The GPU's share of a streamed reduction. GLSL has no 64-bit integers, so wide ones are worked on in pieces.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/stream/detail/merge.hpp>

#include <list>

namespace tx::stream::detail {

using Words = Array<std::int32_t>;

/// A tile on the GPU, shaped outer x length x inner and reduced along the middle axis.
struct Operand {
    Array<float> floats{};
    Words low{};
    /// It has no value when the low words are the whole integers.
    Words high{};

    /// The integers as digits in base 65,536, lowest first. Only the last has a sign.
    std::vector<Words> digits() const {
        if (!high.has_value()) return {low & 0xFFFF, low >> 16};
        return {low & 0xFFFF, (low >> 16) & 0xFFFF, high & 0xFFFF, high >> 16};
    }
};

inline ReduceOptions along(bool skip_nan = false) { return {.axis = 1, .keepdims = true, .skip_nan = skip_nan}; }

/// Digits as a float. Starting from the top, large digits that nearly cancel do so exactly.
inline Array<float> from_digits(const std::vector<Words>& digits) {
    Array<float> value = digits.back().astype<float>();
    for (auto digit = digits.rbegin() + 1; digit != digits.rend(); ++digit)
        value = value * 65536.0f + digit->astype<float>();
    return value;
}

/// Scales factors exactly so that each product of them lies near 1, and returns the power of 2 taken out of each.
inline Words balance_factors(Array<float>& x) {
    // First each factor is brought between 1/2 and 2.
    Words powers = full(x.context(), {}, 0);
    for (int step = 64; step > 0; step /= 2) {
        const float large = std::ldexp(1.0f, step);
        const Array<bool> above = abs(x) >= large, below = abs(x) <= 1 / large;
        x = x * where(above, 1 / large, where(below, large, 1.0f));
        powers = powers + where(above, step, where(below, -step, 0));
    }
    // Then as many of them are halved or doubled as it takes to cancel what is left.
    const Array<float> logs = log2(abs(x));
    const Words rest = sum(where(abs(logs) <= 1.5f, logs, 0.0f), along()).astype<std::int32_t>().evaluate();
    const std::int64_t length = x.shape()[1];
    const Array<bool> chosen = reshape(arange(x.context(), length), {length, 1}) < abs(rest);
    x = x * where(chosen, where(rest > 0, 0.5f, 2.0f), 1.0f);
    return sum(powers + where(chosen, where(rest > 0, 1, -1), 0), along());
}

/// The part of a reduction that one tile contributes. It stays on the GPU until fetch().
class Partial : private Reducer {
public:
    /// Starts the passes and does not wait for them.
    Partial(const Reducer& reducer, std::vector<Operand> operands)
        : Reducer(reducer), operands_(std::move(operands)),
          length_((integral ? operands_[0].low.shape() : operands_[0].floats.shape())[1]) {
        integral ? reduce_integers(operands_[0]) : reduce_floats(operands_[0].floats, options.skip_nan);
        dynamic::evaluate(std::exchange(wanted_, {}));
    }
    Partial(const Partial&) = delete;

    /// Waits for them.
    void fetch() {
        for (const auto& download : std::exchange(downloads_, {})) download();
    }

    /// One of the outer x inner results. If a float one has left float32's range, the tile is reduced again at another
    /// scale, since the tiles together may be within it.
    State state(std::int64_t i) {
        State found = fetched(i);
        if (integral || !out_of_range(found)) return found;
        if (!rescaled_) rescale();
        found = rescaled_->fetched(i);
        if (reduction == Reduction::prod) {
            found.power = powers_[i];
        } else {
            found.value = std::ldexp(found.value, is_spread() ? 2 * powers_[i] : powers_[i]);
            found.mean = std::ldexp(found.mean, powers_[i]);
        }
        return found;
    }

private:
    /// Has fetch() fill `values` from an array.
    void want(auto& values, const auto& source) {
        tx::detail::collect(wanted_, source);
        downloads_.emplace_back([&values, source] { values = source.to_vector(); });
    }

    void add_term(const Int64Array& term, int shift = 0) { want(terms_.emplace_back(Term{shift}).values, term); }

    Array<float> spread_of(const Array<float>& x, bool skip_nan) const {
        const VarianceOptions how{.axis = 1, .skip_nan = skip_nan};
        return reduction == Reduction::var ? var(x, how) : stddev(x, how);
    }

    template <Element T> Array<T> extreme_of(const Array<T>& x, bool skip_nan = false) const {
        return is_least() ? min(x, along(skip_nan)) : max(x, along(skip_nan));
    }

    void reduce_floats(const Array<float>& x, bool skip) {
        if (reduction == Reduction::dot) return want(values_, tx::dot(x, operands_[1].floats, along(skip)));
        if (skip) want(counts_, dynamic::count_nonzero(!isnan(x), along()));
        if (gives_positions())
            want(positions_, is_least() ? dynamic::argmin(x, along(skip)) : dynamic::argmax(x, along(skip)));
        if (is_extreme()) return want(values_, extreme_of(x, skip));
        switch (reduction) {
        case Reduction::sum: return want(values_, sum(x, along(skip)));
        case Reduction::prod: return want(values_, prod(x, along(skip)));
        case Reduction::mean: return want(values_, mean(x, along(skip)));
        case Reduction::norm: return want(values_, norm(x, {.ord = options.ord, .axis = 1, .skip_nan = skip}));
        case Reduction::count_nonzero: return add_term(dynamic::count_nonzero(x, along(skip)));
        default: break;
        }
        // Merging needs the tile's mean to more digits than a float has, so it comes as a pivot and what is left over.
        const Array<float> pivot = mean(x, along(skip)).evaluate();
        want(values_, spread_of(x, skip));
        want(pivots_, pivot);
        want(residues_, mean(x - pivot, along(skip)));
    }

    void reduce_integers(const Operand& x) {
        const bool wide = x.high.has_value();
        std::vector<Words> digits = x.digits();
        if (is_extreme()) return find_extreme(x);
        if (reduction == Reduction::dot) return dot_digits(digits, operands_[1].digits());
        if (reduction == Reduction::norm || reduction == Reduction::count_nonzero)
            return reduce_floats(from_digits(digits), false);
        if (reduction == Reduction::prod) {
            if (wide) throw LimitError("prod: an exact product needs 32-bit factors; give --float to work in float32");
            // The exact product wraps round, so a float one tells whether it did. That is NaN where infinity meets 0.
            want(values_, prod(x.low.astype<float>(), along()));
            return add_term(dynamic::prod64(x.low, along()));
        }
        if (is_spread()) {
            // Taking the first element away before rounding keeps the spread of large integers.
            for (Words& digit : digits) digit = digit - slice(digit, {{}, {0, 1}});
            want(values_, spread_of(from_digits(digits), false));
        }
        if (!wide) return add_term(dynamic::sum64(x.low, along()));
        add_term(dynamic::sum64(x.low.astype<std::uint32_t>(), along()));
        add_term(dynamic::sum64(x.high, along()), 32);
    }

    void find_extreme(const Operand& x) {
        const Words& top = x.high.has_value() ? x.high : x.low;
        const Words best = extreme_of(top).evaluate();
        Array<bool> found = top == best;
        if (x.high.has_value()) {
            const auto low = x.low.astype<std::uint32_t>();
            const auto best_low = extreme_of(where(found, low, is_least() ? UINT32_MAX : 0u)).evaluate();
            found = found && low == best_low;
            add_term({best_low, best.astype<std::uint32_t>()});
        } else {
            add_term({best.astype<std::uint32_t>(), (best >> 31).astype<std::uint32_t>()});
        }
        if (gives_positions()) want(positions_, dynamic::argmax(found.astype<std::int32_t>(), along()));
    }

    void dot_digits(const std::vector<Words>& left, const std::vector<Words>& right) {
        for (int i = 0; i < std::ssize(left); ++i) {
            for (int j = 0; j < std::ssize(right); ++j) {
                // A product of two digits fits 32 bits: signed if either has a sign, and unsigned otherwise.
                const DType type =
                    i + 1 == std::ssize(left) || j + 1 == std::ssize(right) ? DType::int32 : DType::uint32;
                add_term(dynamic::sum64(dynamic::astype(left[i] * right[j], type), along()), 16 * (i + j));
            }
        }
    }

    State fetched(std::int64_t i) const {
        State state{.count = counts_.empty() ? length_ : counts_[i]};
        if (!positions_.empty()) state.position = positions_[i];
        if (!values_.empty()) state.value = values_[i];
        for (const Term& term : terms_) {
            Int128 part = 0;
            state.overflowed |= __builtin_mul_overflow(Int128{term.values[i]}, Int128{1} << term.shift, &part);
            state.overflowed |= __builtin_add_overflow(state.exact, part, &state.exact);
        }
        const auto count = static_cast<long double>(state.count), exact = static_cast<long double>(state.exact);
        if (reduction == Reduction::mean) state.value = integral ? exact : state.value * count;
        if (reduction == Reduction::stddev) state.value *= state.value;
        if (is_spread()) {
            state.value *= count;
            state.mean = integral ? exact / count : static_cast<long double>(pivots_[i]) + residues_[i];
        }
        if (reduction == Reduction::prod && integral)
            state.overflowed = std::isinf(state.value) || std::abs(state.value - exact) > std::abs(state.value) / 4;
        return state;
    }

    bool out_of_range(const State& state) const {
        if (reduction == Reduction::prod) return !std::isnormal(static_cast<float>(state.value));
        const bool adds = is_spread() || reduction == Reduction::sum || reduction == Reduction::dot;
        return adds && !(std::isfinite(state.value) && std::isfinite(state.mean));
    }

    void rescale() {
        if (reduction == Reduction::prod) {
            Array<float>& x = operands_[0].floats;
            if (options.skip_nan) x = where(isnan(x), 1.0f, x);
            powers_ = balance_factors(x).to_vector();
        } else {
            // What this flushes to zero is far below the last digit of a sum that overflowed.
            for (Operand& operand : operands_) operand.floats = operand.floats * 0x1p-80f;
            powers_.assign(values_.size(), 80 * static_cast<int>(operands_.size()));
        }
        rescaled_ = std::make_unique<Partial>(static_cast<const Reducer&>(*this), operands_);
        rescaled_->fetch();
    }

    /// An exact result is the sum of terms, each shifted left by so many bits.
    struct Term {
        int shift;
        std::vector<std::int64_t> values{};
    };

    std::vector<Operand> operands_;
    std::int64_t length_;
    std::vector<AnyArray> wanted_;
    std::vector<std::function<void()>> downloads_;
    std::vector<float> values_, pivots_, residues_;
    std::vector<std::int64_t> counts_, positions_;
    std::list<Term> terms_;
    /// The same reduction of the tile, scaled by powers of 2 that lower each result by its entry in `powers_`.
    std::unique_ptr<Partial> rescaled_;
    std::vector<std::int32_t> powers_;
};

} // namespace tx::stream::detail
