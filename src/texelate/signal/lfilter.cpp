// A recursion as a scan. The signal is cut into blocks, and each finds what it adds to the filter's state. A scan of
// those gives the state at the start of each block, and then every output is a short sum.
#include <texelate/signal.hpp>

#include <texelate/core/text.hpp>
#include <texelate/signal/recursion.hpp>
#include <texelate/toolkit/kernels.hpp>
#include <texelate/toolkit/notation.hpp>

namespace tx::signal {
namespace {

TEXELATE_USE_NOTATION;
using detail::Precise, detail::Recursion, detail::State;

/// The samples in a block, and the greatest order: the host's and the GPU's work grow with its square.
constexpr std::int64_t block_length = 32;
constexpr std::int64_t highest_order = 512;

AnyArray run_kernel(std::string_view name, const Shape& shape, const std::vector<KernelInput>& inputs,
                    std::int64_t order) {
    return kernel_for(inputs[0].value.dtype(), {"signal", {name}, {}, 32 * order + 256})(shape, inputs)[0];
}

/// Takes states (lines, blocks, order) on by some number of samples.
class Transition {
public:
    Transition(const Recursion& filter, std::vector<State> columns, const AnyArray& like)
        : filter_(filter), columns_(std::move(columns)) {
        std::vector<std::complex<double>> leading, rest;
        for (std::int64_t row = 0; row < filter.order(); ++row) {
            for (const State& column : columns_) {
                const double first = has_doubles(like.dtype()) ? column[row][0] : static_cast<float>(column[row][0]);
                leading.emplace_back(first), rest.emplace_back(column[row][0] - first + column[row][1]);
            }
        }
        power_ = from_host(like.context(), leading, {filter.order(), filter.order()}, like.dtype());
        rest_ = from_host(like.context(), rest, power_.shape(), like.dtype());
    }

    Transition twice() const { return {filter_, filter_.squared(columns_), power_}; }

    AnyArray operator()(const AnyArray& state, const AnyArray& inflow) const {
        return run_kernel("advance", inflow.shape(),
                          {{"state", state}, {"inflow", inflow}, {"power", power_}, {"rest", rest_}}, filter_.order());
    }

private:
    const Recursion& filter_;
    std::vector<State> columns_;
    AnyArray power_, rest_;
};

/// The state before each block. Pairs of blocks are joined, and scanned in the same way.
AnyArray states_before(const AnyArray& inflow, const AnyArray& first, const Transition& step) {
    const std::int64_t blocks = inflow.shape()[1];
    if (blocks == 1) return first;
    const AnyArray even = slice_along(inflow, 1, {.step = 2});
    const AnyArray odd = resized(slice_along(inflow, 1, {.start = 1, .step = 2}), 1, even.shape()[1]);
    const AnyArray starts = blocks == 2 ? first : states_before(step(even, odd), first, step.twice());
    return resized(reshape(dynamic::stack({starts, step(starts, even)}, 2), inflow.shape().with(1, -1)), 1, blocks);
}

/// Filters (lines, blocks, samples) from the state (lines, 1, order).
Filtered<AnyArray> by_blocks(const Recursion& filter, const AnyArray& x, const AnyArray& first) {
    const std::int64_t samples = x.shape()[2], order = filter.order();
    std::vector<std::complex<double>> gains, response{filter.direct_gain()}, ringing;
    for (const State& state : filter.orbit(filter.impulse(), samples - 1)) {
        for (const Precise& component : state) gains.emplace_back(component[0]);
        response.emplace_back(state[0][0]);
    }
    for (const State& state : filter.orbit(filter.unit(0), samples)) ringing.emplace_back(state[0][0]);
    const auto uploaded = [&](const auto& values, const Shape& shape) {
        return from_host(x.context(), values, shape, x.dtype());
    };

    const Transition step(filter, filter.power(samples), x);
    const AnyArray inflow =
        run_kernel("inflow", x.shape().with(2, order), {{"x", x}, {"gains", uploaded(gains, {samples, order})}}, order);
    const AnyArray states = states_before(inflow, first, step);
    return {run_kernel("outflow", x.shape(),
                       {{"x", x},
                        {"state", states},
                        {"response", uploaded(response, {samples + 1})},
                        {"ringing", uploaded(ringing, {samples + 1})}},
                       order),
            step(slice_along(states, 1, {-1}), slice_along(inflow, 1, {-1}))};
}

/// Filters real (lines, samples) from the states (lines, order), a page at a time.
Filtered<AnyArray> recursively(const Recursion& filter, const AnyArray& x, const AnyArray& zi) {
    const std::int64_t lines = x.shape()[0], length = x.shape()[1];
    const std::int64_t most_blocks = page_of(x) / std::max(block_length, filter.order()) / lines;
    if (most_blocks == 0 && lines > 1) {
        const auto part = [&](const Slice& some) { return recursively(filter, slice(x, {some}), slice(zi, {some})); };
        const auto first = part({0, lines / 2}), second = part({lines / 2});
        return {concatenate({first.y, second.y}), concatenate({first.zf, second.zf})};
    }
    std::vector<AnyArray> parts{resized(x, 1, 0)};
    AnyArray state = expand_dims(zi, 1);
    for (std::int64_t done = 0; done < length; done += parts.back().shape()[1]) {
        const std::int64_t samples = std::min(block_length, length - done);
        const std::int64_t blocks = std::clamp<std::int64_t>(most_blocks, 1, (length - done) / samples);
        const auto part = by_blocks(
            filter, reshape(slice_along(x, 1, {done, done + blocks * samples}), {lines, blocks, samples}), state);
        parts.push_back(reshape(part.y, {lines, -1}));
        state = part.zf;
    }
    return {concatenate(parts, 1), reshape(state, zi.shape())};
}

/// The same with no recursion: the state is the end of the full convolution.
Filtered<AnyArray> by_convolution(const std::vector<double>& b, const AnyArray& x, const AnyArray& zi) {
    const std::int64_t length = x.shape()[1];
    if (length == 0) return {x, zi};
    const AnyArray taps = from_host(x.context(), {b.begin(), b.end()}, {1, b.size()}, x.dtype());
    // The signal must be the longer operand, so that a NaN in it spreads no further than the taps reach.
    const AnyArray signal = resized(x, 1, std::max(length, taps.size()));
    const AnyArray full = resized(convolve(signal, taps, {.method = Method::direct}), 1, length + zi.shape()[1]);
    const AnyArray total = full + resized(zi, 1, full.shape()[1]);
    return {slice_along(total, 1, {0, length}), slice_along(total, 1, {length})};
}

} // namespace

Filtered<AnyArray> lfilter(const std::vector<double>& b, const std::vector<double>& a, const AnyArray& x, int axis,
                           const AnyArray& zi) {
    if (b.empty() || a.empty() || a[0] == 0)
        throw ArgumentError("lfilter: b needs a coefficient, and a needs a first one that is not 0");
    const auto order = static_cast<std::int64_t>(std::max(a.size(), b.size())) - 1;
    if (a.size() > 1 && order > highest_order)
        throw LimitError(concat("lfilter: a recursive filter may have an order of ", highest_order, ", not ", order));
    const auto normalised = [&](std::vector<double> terms) {
        for (double& term : terms) term /= a[0];
        terms.resize(order + 1);
        return terms;
    };
    axis = resolve_axis("lfilter", axis, x.rank());
    const Shape states = x.shape().with(axis, order);
    if (zi.has_value() && (zi.rank() != x.rank() || zi.shape()[axis] != order ||
                           broadcast_shapes("lfilter", zi.shape(), states) != states))
        throw ShapeError(concat("lfilter: zi needs shape ", states, ", not ", zi.shape()));
    const AnyArray start = zi.has_value() ? broadcast_to(zi, states) : filled(x, states, 0);
    const DType dtype = is_complex(start.dtype()) ? tx::detail::complex_type(x.dtype()) : floating_type(x.dtype());
    const DType working = a.size() > 1 && !has_doubles(dtype) ? widest_real(x) : part_type(dtype);
    if (x.shape().with(axis, 1).size() == 0) return {astype(x, dtype), astype(start, dtype)};

    const auto filtered = [&](const Elementwise& part) {
        const auto in_lines = [&](const AnyArray& whole) {
            const AnyArray lines = transpose(around(astype(part(whole), working), axis), {0, 2, 1});
            return reshape(lines, {lines.shape()[0] * lines.shape()[1], lines.shape()[2]});
        };
        const auto restored = [&](const AnyArray& lines, const AnyArray& like) {
            const Shape shape = around(like, axis).shape();
            return reshape(transpose(reshape(lines, {shape[0], shape[2], shape[1]}), {0, 2, 1}), like.shape());
        };
        const auto result = a.size() > 1 ? recursively({normalised(b), normalised(a)}, in_lines(x), in_lines(start))
                                         : by_convolution(normalised(b), in_lines(x), in_lines(start));
        return Filtered<AnyArray>{restored(result.y, x), restored(result.zf, start)};
    };
    const Filtered<AnyArray> first = filtered(real);
    if (!is_complex(dtype)) return {astype(first.y, dtype), first.zf};
    const Filtered<AnyArray> second = filtered(imag);
    return {astype(dynamic::make_complex(first.y, second.y), dtype), dynamic::make_complex(first.zf, second.zf)};
}

} // namespace tx::signal
