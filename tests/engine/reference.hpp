// A small float64 array library with numpy's meanings, written the slow and obvious way.
#pragma once

#include <support/gpu.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

namespace test {

/// Lengths around the edges of texels, blocks, work groups and pages.
inline const std::vector<int> awkward_sizes{1,    2,    3,     4,     5,     7,     15,    16,    17,   31,
                                            33,   63,   64,    65,    127,   129,   255,   257,   1023, 1025,
                                            4095, 4097, 16383, 16384, 16385, 32771, 65537, 100003};

using Lengths = std::vector<std::int64_t>;

struct Host {
    Lengths shape;
    std::vector<double> values;

    int rank() const { return static_cast<int>(shape.size()); }

    /// The element at coordinates that may have more axes than this array, and that broadcast.
    double at(const Lengths& where) const {
        std::int64_t index = 0;
        for (int axis = 0; axis < rank(); ++axis)
            index = index * shape[axis] + (shape[axis] == 1 ? 0 : where[where.size() - rank() + axis]);
        return values[index];
    }
};

/// The array whose element at each place is f(place).
inline Host tabulate(const Lengths& shape, const std::function<double(const Lengths&)>& f) {
    Host result{shape, {}};
    Lengths place(shape.size());
    for (auto left = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{}); left > 0;
         --left) {
        result.values.push_back(f(place));
        for (auto axis = std::ssize(shape); axis-- > 0 && ++place[axis] == shape[axis];) place[axis] = 0;
    }
    return result;
}

/// f of the elements along the axes, in row-major order.
inline Host reduce_along(const Host& x, const std::vector<int>& axes,
                         const std::function<double(const std::vector<double>&)>& f) {
    Lengths kept = x.shape;
    Lengths reduced(x.rank(), 1);
    for (int axis : axes) std::swap(kept[axis], reduced[axis]);
    Lengths place(x.rank());
    return tabulate(kept, [&](const Lengths& outer) {
        return f(tabulate(reduced, [&](const Lengths& inner) {
                     std::transform(outer.begin(), outer.end(), inner.begin(), place.begin(), std::plus{});
                     return x.at(place);
                 }).values);
    });
}

inline double total(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

inline double first_greatest(const std::vector<double>& values) {
    return static_cast<double>(std::ranges::max_element(values) - values.begin());
}

inline Host random_host(const Lengths& shape, unsigned seed, float lowest = 0, float highest = 1) {
    const auto values = uniform(tx::Shape(shape).size(), seed, lowest, highest);
    return {shape, {values.begin(), values.end()}};
}

inline tx::Array<float> upload(const Host& x, const tx::Context& context = gpu()) {
    return context.upload(x.values, x.shape);
}

inline std::vector<int> random_integers(int count, unsigned seed, int lowest, int highest) {
    std::mt19937 random(seed);
    std::vector<int> values(count);
    for (int& value : values)
        value = static_cast<int>(lowest + static_cast<std::int64_t>(random() % (std::int64_t{highest} - lowest + 1)));
    return values;
}

/// Any array's elements, exactly.
inline std::vector<double> read(const tx::AnyArray& x) {
    auto convert = [](const auto& values) { return std::vector<double>(values.begin(), values.end()); };
    if (x.dtype() == tx::DType::float32) return convert(tx::Array<float>(x).to_vector());
    if (x.dtype() == tx::DType::int32) return convert(tx::Array<std::int32_t>(x).to_vector());
    if (x.dtype() == tx::DType::uint32) return convert(tx::Array<std::uint32_t>(x).to_vector());
    return convert(tx::Array<bool>(x).to_vector());
}

/// Checks that an array holds exactly these values.
inline void check_equal(const tx::AnyArray& x, const std::vector<double>& expected) { check_close(read(x), expected); }

/// A context of this run's back end with other limits.
inline tx::Context limited(const tx::Limits& limits) {
    return tx::Context::headless({.limits = limits, .debug = true});
}

/// The passes that a call runs.
template <class F> std::int64_t passes_of(const F& call) {
    const std::int64_t before = gpu().counters().passes;
    call();
    return gpu().counters().passes - before;
}

} // namespace test
