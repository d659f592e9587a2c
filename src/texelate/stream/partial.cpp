// The GPU's share of a streamed reduction. GLSL has no 64-bit integers, so wide ones are worked on in pieces.
#include <texelate/stream/detail/partial.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/ops/reduce/reductions.hpp>

#include <algorithm>
#include <cmath>

namespace tx::stream::detail {
namespace {

using Words = Array<std::int32_t>;

ReduceOptions along(bool skip_nan = false) { return {.axis = 1, .keepdims = true, .skip_nan = skip_nan}; }

/// An integer as digits in base 65,536, lowest first. Only the last has a sign.
std::vector<Words> digits_of(const Operand& x) {
    if (!x.high.has_value()) return {x.low & 0xFFFF, x.low >> 16};
    return {x.low & 0xFFFF, (x.low >> 16) & 0xFFFF, x.high & 0xFFFF, x.high >> 16};
}

/// Digits as a float. Starting from the top, large digits that nearly cancel do so exactly.
Array<float> from_digits(const std::vector<Words>& digits) {
    Array<float> value = digits.back().astype<float>();
    for (auto digit = digits.rbegin() + 1; digit != digits.rend(); ++digit)
        value = value * 65536.0f + digit->astype<float>();
    return value;
}

Array<float> spread_of(Reduction reduction, const Array<float>& x, bool skip_nan) {
    const VarianceOptions options{.axis = 1, .skip_nan = skip_nan};
    return reduction == Reduction::var ? var(x, options) : stddev(x, options);
}

template <Element T> Array<T> extreme_of(bool least, const Array<T>& x, bool skip_nan = false) {
    return least ? min(x, along(skip_nan)) : max(x, along(skip_nan));
}

/// Scales factors exactly so that each product of them lies near 1, and returns the power of 2 taken out of each.
Words balance_factors(Array<float>& x) {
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

} // namespace

Operand::Operand(const Context& gpu, const Chunk& chunk, bool integral, const Shape& shape) {
    if (!integral) floats = gpu.upload(chunk.tile.values, shape);
    if (integral) low = gpu.upload(chunk.low, shape);
    if (integral && !chunk.high.empty()) high = gpu.upload(chunk.high, shape);
}

Partial::Partial(Reduction reduction, const Options& options, const std::vector<Operand>& operands, std::int64_t start)
    : reduction_(reduction), options_(options), operands_(operands), integral_(operands[0].low.has_value()),
      start_(start), length_((integral_ ? operands[0].low.shape() : operands[0].floats.shape())[1]) {
    if (reduction != Reduction::dot) {
        integral_ ? reduce_integers(operands[0], options) : reduce_floats(operands[0].floats, options);
    } else if (integral_) {
        dot_integers(operands[0], operands[1]);
    } else {
        value_.source = tx::dot(operands[0].floats, operands[1].floats, along(options.skip_nan));
    }
    std::vector<AnyArray> wanted;
    const auto want = [&](const auto& field) {
        if (field.source) tx::detail::collect(wanted, *field.source);
    };
    for (const auto* field : {&value_, &pivot_, &residue_}) want(*field);
    for (const auto* field : {&count_, &position_}) want(*field);
    for (const auto& term : terms_) want(term.first);
    dynamic::evaluate(wanted);
}

void Partial::add_term(const Int64Array& term, int shift) { terms_.push_back({{term}, shift}); }

void Partial::reduce_floats(const Array<float>& x, const Options& options) {
    const bool skip = options.skip_nan;
    if (skip) count_.source = dynamic::count_nonzero(!isnan(x), along());
    switch (reduction_) {
    case Reduction::sum: value_.source = sum(x, along(skip)); break;
    case Reduction::prod: value_.source = prod(x, along(skip)); break;
    case Reduction::mean: value_.source = mean(x, along(skip)); break;
    case Reduction::var:
    case Reduction::stddev:
        // Merging needs the tile's mean to more digits than a float has, so it comes as a pivot and what is left over.
        pivot_.source = mean(x, along(skip)).evaluate();
        residue_.source = mean(x - *pivot_.source, along(skip));
        value_.source = spread_of(reduction_, x, skip);
        break;
    case Reduction::argmin: position_.source = dynamic::argmin(x, along(skip)); [[fallthrough]];
    case Reduction::min: value_.source = extreme_of(true, x, skip); break;
    case Reduction::argmax: position_.source = dynamic::argmax(x, along(skip)); [[fallthrough]];
    case Reduction::max: value_.source = extreme_of(false, x, skip); break;
    case Reduction::norm: value_.source = norm(x, {.ord = options.ord, .axis = 1, .skip_nan = skip}); break;
    default: add_term(dynamic::count_nonzero(x, along(skip)), 0);
    }
}

void Partial::sum_exactly(const Operand& x) {
    if (!x.high.has_value()) return add_term(dynamic::sum64(x.low, along()), 0);
    add_term(dynamic::sum64(x.low.astype<std::uint32_t>(), along()), 0);
    add_term(dynamic::sum64(x.high, along()), 32);
}

void Partial::reduce_integers(const Operand& x, const Options& options) {
    const bool wide = x.high.has_value(), least = reduction_ == Reduction::min || reduction_ == Reduction::argmin;
    std::vector<Words> digits = digits_of(x);
    switch (reduction_) {
    case Reduction::sum:
    case Reduction::mean: return sum_exactly(x);
    case Reduction::prod:
        if (wide) throw LimitError("prod: an exact product needs 32-bit factors; give --float to work in float32");
        // The exact product wraps round, so a float one tells whether it did. That is NaN where infinity meets 0.
        value_.source = prod(x.low.astype<float>(), along());
        return add_term(dynamic::prod64(x.low, along()), 0);
    case Reduction::var:
    case Reduction::stddev:
        // Taking the first element away before rounding keeps the spread of large integers.
        for (Words& digit : digits) digit = digit - slice(digit, {{}, {0, 1}});
        value_.source = spread_of(reduction_, from_digits(digits), false);
        return sum_exactly(x);
    case Reduction::norm:
    case Reduction::count_nonzero: return reduce_floats(from_digits(digits), {.ord = options.ord});
    default: break;
    }
    const Words& top = wide ? x.high : x.low;
    const Words best = extreme_of(least, top).evaluate();
    Array<bool> found = top == best;
    if (wide) {
        const auto low = x.low.astype<std::uint32_t>();
        const auto best_low = extreme_of(least, where(found, low, least ? UINT32_MAX : 0u)).evaluate();
        found = found && low == best_low;
        add_term({best_low, best.astype<std::uint32_t>()}, 0);
    } else {
        add_term({best.astype<std::uint32_t>(), (best >> 31).astype<std::uint32_t>()}, 0);
    }
    if (reduction_ == Reduction::argmin || reduction_ == Reduction::argmax)
        position_.source = dynamic::argmax(found.astype<std::int32_t>(), along());
}

void Partial::dot_integers(const Operand& a, const Operand& b) {
    const std::vector<Words> left = digits_of(a), right = digits_of(b);
    for (int i = 0; i < std::ssize(left); ++i) {
        for (int j = 0; j < std::ssize(right); ++j) {
            // A product of two digits fits 32 bits: signed if either has a sign, and unsigned otherwise.
            const Words product = left[i] * right[j];
            const bool has_sign = i + 1 == std::ssize(left) || j + 1 == std::ssize(right);
            add_term(dynamic::sum64(dynamic::astype(product, has_sign ? DType::int32 : DType::uint32), along()),
                     16 * (i + j));
        }
    }
}

bool Partial::out_of_range(std::size_t i) const {
    if (reduction_ == Reduction::prod) return !std::isnormal(value_.values[i]);
    const bool spread = reduction_ == Reduction::var || reduction_ == Reduction::stddev;
    if (spread && !std::isfinite(residue_.values[i])) return true;
    return (spread || reduction_ == Reduction::sum || reduction_ == Reduction::dot) && !std::isfinite(value_.values[i]);
}

void Partial::rescale() {
    if (reduction_ == Reduction::prod) {
        Array<float>& x = operands_[0].floats;
        if (options_.skip_nan) x = where(isnan(x), 1.0f, x);
        powers_ = balance_factors(x).to_vector();
    } else {
        // What this flushes to zero is far below the last digit of a sum that overflowed.
        for (Operand& operand : operands_) operand.floats = operand.floats * 0x1p-80f;
        powers_.assign(value_.values.size(), 80 * static_cast<int>(operands_.size()));
    }
    rescaled_ = std::make_unique<Partial>(reduction_, options_, operands_, start_);
    rescaled_->bring_to_host();
}

void Partial::fetch() {
    bring_to_host();
    for (std::size_t i = 0; !integral_ && !rescaled_ && i < value_.values.size(); ++i)
        if (out_of_range(i)) rescale();
}

void Partial::bring_to_host() {
    const auto bring = [](auto& field) {
        if (field.source) field.values = field.source->to_vector();
        field.source.reset();
    };
    for (auto* field : {&value_, &pivot_, &residue_}) bring(*field);
    for (auto* field : {&count_, &position_}) bring(*field);
    for (auto& term : terms_) bring(term.first);
}

State Partial::state(std::int64_t i) const {
    if (rescaled_ && out_of_range(i)) {
        State state = rescaled_->state(i);
        if (reduction_ == Reduction::prod) {
            state.power = powers_[i];
        } else {
            const bool squared = reduction_ == Reduction::var || reduction_ == Reduction::stddev;
            state.value = std::ldexp(state.value, squared ? 2 * powers_[i] : powers_[i]);
            state.mean = std::ldexp(state.mean, powers_[i]);
        }
        return state;
    }
    State state{.count = count_.values.empty() ? length_ : count_.values[i]};
    if (!position_.values.empty()) state.position = start_ + position_.values[i];
    if (!value_.values.empty()) state.value = value_.values[i];
    for (const auto& [term, shift] : terms_) {
        Int128 part = 0;
        state.overflowed |= __builtin_mul_overflow(Int128{term.values[i]}, Int128{1} << shift, &part);
        state.overflowed |= __builtin_add_overflow(state.exact, part, &state.exact);
    }
    const auto count = static_cast<long double>(state.count), exact = static_cast<long double>(state.exact);
    if (reduction_ == Reduction::mean) state.value = integral_ ? exact : state.value * count;
    if (reduction_ == Reduction::stddev) state.value *= state.value;
    if (reduction_ == Reduction::var || reduction_ == Reduction::stddev) {
        state.value *= count;
        state.mean = integral_ ? exact / count : static_cast<long double>(pivot_.values[i]) + residue_.values[i];
    }
    if (reduction_ == Reduction::prod && integral_)
        state.overflowed = std::isinf(state.value) || std::abs(state.value - exact) > std::abs(state.value) / 4;
    return state;
}

} // namespace tx::stream::detail
