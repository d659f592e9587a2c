#include <texelate/compile/body.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <bit>

namespace tx::plan {
namespace {

/// A launch with the kernel's inputs, and the uniforms that describe their axes.
struct Reading {
    LaunchBuilder kernel{"kernel/entry.glsl", 0};
    std::vector<std::uint32_t> axes;
};

void expect_indexable(const kernel::Body& body, std::string_view what, const Shape& shape, std::int64_t inner_limit) {
    for (int axis = 0; axis < shape.rank(); ++axis)
        if (const std::int64_t limit = axis == 0 ? INT32_MAX : inner_limit; shape[axis] > limit)
            throw LimitError(concat(body.snippet->name, ": axis ", axis, " of ", what, " has length ", shape[axis],
                                    ", and a kernel can index at most ", limit));
}

/// A kernel may read anywhere, so it is given every page of every input.
Reading read_inputs(const Target& target, kernel::Body& body, const Nodes& arrays) {
    Reading reading;
    std::int64_t samplers = 0;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        kernel::Body::Input& input = body.inputs[i];
        if (input.pages == 0) continue;
        const Shape& shape = arrays[i]->shape;
        expect_indexable(body, input.name, shape, INT32_MAX);
        for (const std::int64_t length : shape) {
            const auto words = divisor_words(std::max<std::int64_t>(length - (body.edge == "mirror"), 1));
            reading.axes.insert(reading.axes.end(), {words[0], words[1], words[2], static_cast<std::uint32_t>(length)});
        }
        const NodePtr x = arrays[i]->size > 0 ? arrays[i] : graph::constant(0, input.dtype);
        const std::int64_t pages = x->as<graph::Constant>() ? 0 : ceil_div(x->size, target.page());
        if ((samplers += pages) > target.limits.samplers)
            throw LimitError(concat(body.snippet->name, ": one pass can read ", target.limits.samplers, " textures of ",
                                    target.page(), " elements, but the inputs up to ", input.name, " take ", samplers,
                                    "; pass fewer arrays, or slices of them"));
        input.pages = static_cast<int>(std::max<std::int64_t>(pages, 1));
        for (int page = 0; page < input.pages; ++page) {
            const std::string name = concat("input", i, "_page", page, "_at");
            if (pages == 0 || input.rank == 0) {
                reading.kernel.fused(name, x, Access::both);
            } else {
                reading.kernel.stored(name, pages == 1 ? x : page_of(target, x, page), Access::both);
            }
        }
    }
    return reading;
}

/// One page of each of the results that body.written names.
Nodes write_page(const Target& target, const Reading& reading, const kernel::Shared<kernel::Body>& body,
                 const std::vector<DType>& dtypes, const Shape& shape, int width, const Range& page,
                 std::int64_t work) {
    LaunchBuilder kernel = reading.kernel;
    const std::int64_t first_item = page.first / width;
    const std::int64_t items = ceil_div(page.first + page.count, width) - first_item;
    // The output's axes follow the inputs'. Each ends with the coordinate at which this page starts.
    std::vector<std::uint32_t> axes = reading.axes;
    const std::vector<std::int64_t> strides = shape.strides();
    for (int axis = 0; axis < shape.rank(); ++axis) {
        const auto words = divisor_words(shape[axis]);
        const auto origin = static_cast<std::uint32_t>(first_item / strides[axis] % shape[axis]);
        axes.insert(axes.end(), {words[0], words[1], words[2], origin});
    }
    if (!axes.empty()) kernel.launch.uniforms.push_back({"axes", std::move(axes)});
    kernel.uniform("first_component", page.first % width).uniform("last_item", items - 1);
    kernel.uniform("page_shift", std::countr_zero(static_cast<std::uint64_t>(target.page())));
    kernel.define(concat("WIDTH ", width)).outputs(dtypes).resize(page.count);
    // Only a large stencil gains enough from this to be worth another program.
    const bool stencil = width == 1 && !body->snippet->loops && shape.size() >= 1 << 16;
    kernel.define("ONE_ROW", stencil && shape[-1] % 4 == 0);
    kernel.launch.body = body;
    kernel.launch.work = items * work;
    return kernel.build();
}

} // namespace

Nodes run_body(const Target& target, kernel::Body body, const Nodes& arrays, const Shape& shape, std::int64_t work) {
    const std::vector<kernel::ValueType> types = body.snippet->results(*body.snippet->function("kernel"));
    expect_indexable(body, "the result", shape, longest_inner_axis);
    const Reading reading = read_inputs(target, body, arrays);
    Nodes results(types.size());
    // The outputs of a pass have one size, so each width of result takes a pass of its own.
    for (std::size_t first = 0; first < types.size(); ++first) {
        if (results[first]) continue;
        const int width = types[first].width;
        std::vector<DType> dtypes;
        body.written.clear();
        for (std::size_t i = first; i < types.size() && dtypes.size() < kernel::most_fields; ++i) {
            if (types[i].width != width) continue;
            body.written.push_back(static_cast<int>(i));
            dtypes.push_back(types[i].dtype);
        }
        std::vector<std::int64_t> lengths = shape.lengths();
        if (width > 1) lengths.push_back(width);
        const Shape whole(std::move(lengths));
        target.expect_room(whole.size());
        const auto shared = kernel::share(body);
        std::vector<Nodes> pages(dtypes.size());
        for (const Range& page : tiles(whole.size(), target.page())) {
            const Nodes parts = write_page(target, reading, shared, dtypes, shape, width, page, work);
            for (std::size_t i = 0; i < parts.size(); ++i) pages[i].push_back(parts[i]);
        }
        for (std::size_t i = 0; i < dtypes.size(); ++i)
            results[body.written[i]] = pages[i].empty() ? graph::constant(0, dtypes[i], whole)
                                                        : graph::make(graph::Pages{}, dtypes[i], whole, pages[i]);
    }
    return results;
}

} // namespace tx::plan
