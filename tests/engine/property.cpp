// Random expressions over random shapes, axes and types, each compared in every element with the float64 reference.
#include "reference.hpp"

#include <texelate/core/text.hpp>

#include <array>

namespace test {
namespace {

namespace dynamic = tx::dynamic;
using tx::DType;

struct Twin {
    tx::AnyArray gpu;
    Host host;
};

/// Values are kept to small whole numbers, so that every type computes them exactly and any difference is a fault.
class RandomExpressions {
public:
    RandomExpressions(tx::Context context, unsigned seed) : context_(std::move(context)), random_(seed) {}

    Twin make(int steps) {
        Lengths shape(1 + below(4));
        for (auto& length : shape) length = below(3) == 0 ? 4 * (1 + below(3)) : 1 + below(shape.size() < 3 ? 40 : 9);
        Twin x = leaf(shape, static_cast<DType>(below(4)));
        for (; steps > 0; --steps) {
            const int choice = x.host.rank() == 0 ? 0 : below(9);
            const int axis = x.host.rank() == 0 ? 0 : below(x.host.rank());
            x = choice < 3    ? combine(x)
                : choice == 3 ? transposed(x)
                : choice == 4 ? sliced(x, axis)
                : choice == 5 ? taken(x, axis)
                : choice == 6 ? joined(x, axis)
                : choice == 7 ? reduced(x, axis)
                              : converted(x);
        }
        return x;
    }

    std::string story;

private:
    int below(std::int64_t end) { return static_cast<int>(random_() % end); }

    Twin leaf(const Lengths& shape, DType dtype) {
        const int lowest = dtype == DType::int32 || dtype == DType::float32 ? -4 : 0;
        Host host = tabulate(shape, [&](const Lengths&) { return lowest + below(dtype == DType::boolean ? 2 : 9); });
        story += tx::concat(dtype, tx::Shape(shape), ' ');
        return {dynamic::astype(upload(host, context_), dtype), host};
    }

    Twin combine(const Twin& a) {
        Lengths shape(a.host.shape.begin() + below(a.host.rank() + 1), a.host.shape.end());
        for (auto& length : shape) length = below(3) == 0 ? 1 : length;
        const DType dtype =
            a.gpu.dtype() == DType::boolean || a.gpu.dtype() == DType::uint32 ? DType::float32 : a.gpu.dtype();
        const Twin b = leaf(shape, dtype);
        const std::pair<const char*, double (*)(double, double)> operations[] = {
            {"add", [](double x, double y) { return x + y; }},
            {"subtract", [](double x, double y) { return x - y; }},
            {"multiply", [](double x, double y) { return x * y; }},
            {"maximum", [](double x, double y) { return std::max(x, y); }},
            {"less", [](double x, double y) -> double { return x < y; }}};
        const auto& operation = operations[below(5)];
        story += tx::concat(operation.first, ' ');
        return {dynamic::apply(operation.first, {a.gpu, b.gpu}),
                tabulate(a.host.shape, [&](const Lengths& i) { return operation.second(a.host.at(i), b.host.at(i)); })};
    }

    Twin converted(Twin x) {
        const auto dtype = static_cast<DType>(below(4));
        story += tx::concat("abs to ", dtype, ' ');
        for (double& value : x.host.values) value = dtype == DType::boolean ? value != 0 : std::abs(value);
        return {dynamic::astype(dynamic::apply("abs", {x.gpu}), dtype), x.host};
    }

    Twin transposed(const Twin& x) {
        std::vector<int> order(x.host.rank());
        std::iota(order.begin(), order.end(), 0);
        for (int i = x.host.rank(); i > 1; --i) std::swap(order[i - 1], order[below(i)]);
        Lengths shape, source(order.size());
        for (int axis : order) shape.push_back(x.host.shape[axis]);
        story += "transpose ";
        return {dynamic::transpose(x.gpu, order), tabulate(shape, [&](const Lengths& i) {
                    for (std::size_t axis = 0; axis < order.size(); ++axis) source[order[axis]] = i[axis];
                    return x.host.at(source);
                })};
    }

    static Host picked(const Host& x, int axis, const std::vector<int>& indices) {
        return tabulate(tx::Shape(x.shape).with(axis, std::ssize(indices)).lengths(), [&](Lengths i) {
            i[axis] = indices[i[axis]];
            return x.at(i);
        });
    }

    Twin sliced(const Twin& x, int axis) {
        const int start = below(x.host.shape[axis]), step = std::array{1, 1, 2, -1, -3}[below(5)];
        std::vector<int> indices;
        for (int i = start; i >= 0 && i < x.host.shape[axis]; i += step) indices.push_back(i);
        std::vector<tx::Slice> slices(axis + 1);
        slices[axis] = {.start = start, .step = step};
        story += tx::concat("slice ", axis, ' ');
        return {dynamic::slice(x.gpu, slices), picked(x.host, axis, indices)};
    }

    Twin taken(const Twin& x, int axis) {
        const auto indices = random_integers(1 + below(12), random_(), 0, static_cast<int>(x.host.shape[axis]) - 1);
        story += tx::concat("take ", axis, ' ');
        return {dynamic::take(x.gpu, context_.upload(indices), {axis, tx::Bounds::clip}),
                picked(x.host, axis, indices)};
    }

    Twin joined(const Twin& a, int axis) {
        const std::int64_t own = a.host.shape[axis];
        const Twin b = leaf(tx::Shape(a.host.shape).with(axis, 1 + below(5)).lengths(), a.gpu.dtype());
        story += tx::concat("concatenate ", axis, ' ');
        return {dynamic::concatenate({a.gpu, b.gpu}, axis - a.host.rank()),
                tabulate(tx::Shape(a.host.shape).with(axis, own + b.host.shape[axis]).lengths(), [&](Lengths i) {
                    if (i[axis] < own) return a.host.at(i);
                    i[axis] -= own;
                    return b.host.at(i);
                })};
    }

    Twin reduced(const Twin& x, int first) {
        std::vector<int> axes{first};
        if (const int second = below(x.host.rank()); second > first) axes.push_back(second);
        const tx::ReduceOptions options{axes, below(2) == 0};
        const int choice = below(3);
        story += tx::concat(std::array{"sum ", "min ", "argmin "}[choice], first, ' ');
        Host host = reduce_along(x.host, axes, [&](const std::vector<double>& v) {
            const auto least = std::min_element(v.begin(), v.end());
            return choice == 0 ? total(v) : choice == 1 ? *least : static_cast<double>(least - v.begin());
        });
        for (auto axis = axes.rbegin(); axis != axes.rend() && !options.keepdims; ++axis)
            host.shape.erase(host.shape.begin() + *axis);
        return {choice == 0   ? dynamic::sum(x.gpu, options)
                : choice == 1 ? dynamic::min(x.gpu, options)
                              : tx::AnyArray(tx::argmin(x.gpu, options)),
                host};
    }

    tx::Context context_;
    std::mt19937 random_;
};

} // namespace

TEST_CASE("random expressions equal the reference") {
    const tx::Context context = paged() ? limited({.texture_side = 8, .samplers = 10, .fused_operations = 12}) : gpu();
    const unsigned count = std::getenv("TEXELATE_TEST_FULL") ? 200 : 24;
    for (unsigned seed = 0; seed < count; ++seed) {
        RandomExpressions maker(context, seed);
        const Twin x = maker.make(5);
        INFO("seed ", seed, ": ", maker.story);
        CHECK(x.gpu.shape() == tx::Shape(x.host.shape));
        check_equal(x.gpu, x.host.values);
    }
}

} // namespace test
