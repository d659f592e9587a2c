#include <texelate/array/internal.hpp>

#include <bit>
#include <cmath>

namespace tx {
namespace {

/// A function of each element's 64-bit position and some constants.
graph::NodePtr of_positions(std::string_view name, std::string_view file, DType dtype, const Shape& shape,
                            const plan::Nodes& constants) {
    plan::Nodes inputs{graph::positions(shape), graph::positions(shape, true)};
    inputs.insert(inputs.end(), constants.begin(), constants.end());
    return graph::call(name, file, dtype, std::move(inputs));
}

Array<float> ramp(const Context& gpu, double start, double step, std::int64_t count) {
    // The elements can be in range where the step, or their distance from the start, is not.
    const double span = std::abs(step) * static_cast<double>(count);
    const bool tiny = step != 0 && std::abs(step) < 0x1p-100 && std::abs(start) < 1;
    const float unit = span > 0x1p126 ? 16.0f : tiny ? 0x1p-64f : 1.0f;
    plan::Nodes parts;
    for (double value : {start / unit, step / unit}) {
        parts.push_back(graph::constant(value, DType::float32));
        parts.push_back(graph::constant(value - static_cast<float>(value), DType::float32));
    }
    const Array<float> values(gpu.engine(), of_positions("ramp", "ramp", DType::float32, {count}, parts));
    return unit == 1 ? values : values * unit;
}

/// The flat positions in a type that holds them.
AnyArray positions_as(const Context& gpu, std::int64_t count, DType dtype) {
    const Array<std::uint32_t> low(gpu.engine(), graph::positions({count}));
    if (count <= UINT32_MAX) return dynamic::astype(low, dtype);
    return Int64Array(low, {gpu.engine(), graph::positions({count}, true)}).astype(dtype);
}

/// In numpy's own steps, so the bits are the same.
Array<double> double_ramp(const Context& gpu, double start, double step, std::int64_t count) {
    return Array<double>(positions_as(gpu, count, DType::float64)) * step + start;
}

AnyArray floating_ramp(const Context& gpu, double start, double step, std::int64_t count, DType dtype) {
    if (detail::has_doubles(dtype)) return dynamic::astype(double_ramp(gpu, start, step, count), dtype);
    return dynamic::astype(ramp(gpu, start, step, count), dtype);
}

Array<std::uint32_t> whole_ramp(const Context& gpu, double start, double step, std::int64_t count) {
    plan::Nodes words;
    for (double value : {start, step})
        for (int shift : {0, 32})
            words.push_back(graph::constant(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> shift),
                                            DType::uint32));
    return {gpu.engine(), of_positions("whole_ramp", "whole_ramp", DType::uint32, {count}, words)};
}

template <Element T>
Array<T> random(std::string_view name, const Context& gpu, const Shape& shape, std::uint64_t seed) {
    auto word = [](std::uint64_t bits) { return graph::constant(static_cast<std::uint32_t>(bits), DType::uint32); };
    return {gpu.engine(), of_positions(name, "random", dtype_of<T>, shape, {word(seed), word(seed >> 32)})};
}

} // namespace

namespace dynamic {

AnyArray upload(const Context& gpu, DType dtype, const void* data, const Shape& shape) {
    return {gpu.engine(), gpu.upload_bytes(dtype, data, shape.size(), shape)};
}

AnyArray full(const Context& gpu, const Shape& shape, Number value, DType dtype) {
    return {gpu.engine(), graph::alias(scalar(value, dtype).node(), shape)};
}

AnyArray arange(const Context& gpu, double start, double stop, double step, DType dtype) {
    const double steps = std::ceil((stop - start) / step);
    if (!std::isfinite(step) || !(std::abs(steps) < 0x1p58))
        throw ArgumentError(concat("arange: cannot step from ", start, " to ", stop, " by ", step));
    const auto count = static_cast<std::int64_t>(std::max(steps, 0.0));
    if (dtype == DType::boolean) throw TypeError("arange: is not defined for bool");
    if (detail::is_floating(dtype)) return floating_ramp(gpu, start, step, count, dtype);
    if (detail::is_wide(dtype) && std::max({std::abs(start), std::abs(stop), std::abs(step)}) >= 0x1p53)
        throw LimitError("arange: takes doubles, which round integers from 2^53 on; add the start to a smaller range");
    if (count == 0) return full(gpu, {0}, 0, dtype);
    if (step != std::trunc(step) || start != std::trunc(start))
        throw ArgumentError(
            concat("arange: start ", start, " and step ", step, " must be whole for ", dtype, "; use arange<float>"));
    scalar(start + (steps - 1) * step, dtype); // Throws if the last element does not fit.
    const AnyArray position = positions_as(gpu, count, dtype);
    const AnyArray wrapped_step(nullptr, graph::constant(count > 1 ? step : 0, dtype));
    return apply("add", {apply("multiply", {position, wrapped_step}), scalar(start, dtype)});
}

AnyArray linspace(const Context& gpu, double start, double stop, std::int64_t count, bool endpoint, DType dtype) {
    if (count < 0 || !std::isfinite(stop - start))
        throw ArgumentError(concat("linspace: cannot put ", count, " values from ", start, " to ", stop));
    const bool whole = detail::is_integer(dtype);
    if (count < 2) return full(gpu, {count}, count == 0 ? 0 : whole ? std::floor(start) : start, dtype);
    const std::int64_t last = count - 1;
    const double step = (stop - start) / static_cast<double>(endpoint ? last : count);
    const double end = endpoint ? stop : static_cast<double>(last) * step + start;
    if (whole) scalar(std::floor(start), dtype); // Throws if it does not fit.
    const AnyArray last_value = scalar(whole ? std::floor(end) : end, dtype);
    const AnyArray values = !whole                   ? floating_ramp(gpu, start, step, count, dtype)
                            : detail::is_wide(dtype) ? AnyArray(floor(double_ramp(gpu, start, step, count)))
                                                     : whole_ramp(gpu, start, step, count);
    const Array<std::uint32_t> low(gpu.engine(), graph::positions({count}));
    const Array<std::uint32_t> high(gpu.engine(), graph::positions({count}, true));
    return where(low == (last & UINT32_MAX) && high == last >> 32, last_value, astype(values, dtype));
}

AnyArray eye(const Context& gpu, std::int64_t rows, std::int64_t cols, std::int64_t diagonal, DType dtype) {
    Shape{rows, cols}.size(); // Throws for a negative length.
    const auto row = tx::reshape(tx::arange(gpu, rows), {rows, 1});
    return astype(tx::arange(gpu, cols) - row == std::clamp(diagonal, -rows, cols), dtype);
}

} // namespace dynamic

Array<float> linspace(const Context& gpu, double start, double stop, Index count) {
    return Array<float>(dynamic::linspace(gpu, start, stop, count.value, true, DType::float32));
}

Array<std::uint32_t> random_bits(const Context& gpu, const Shape& shape, std::uint64_t seed) {
    return random<std::uint32_t>("random_bits", gpu, shape, seed);
}

Array<float> random_uniform(const Context& gpu, const Shape& shape, std::uint64_t seed) {
    return random<float>("random_uniform", gpu, shape, seed);
}

Array<float> random_normal(const Context& gpu, const Shape& shape, std::uint64_t seed) {
    return random<float>("random_normal", gpu, shape, seed);
}

} // namespace tx
