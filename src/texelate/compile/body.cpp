#include <texelate/compile/body.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <bit>

namespace tx::plan {
namespace {

/// A launch with the kernel's inputs, and the uniforms that describe their axes.
struct Reading {
    LaunchBuilder kernel{"kernel/entry.glsl", 0};
    std::vector<Argument> axes;
};

void expect_indexable(const kernel::Body& body, std::string_view what, const Shape& shape, std::int64_t inner_limit) {
    for (int axis = 0; axis < shape.rank(); ++axis)
        if (const std::int64_t limit = axis == 0 ? INT32_MAX : inner_limit; shape[axis] > limit)
            throw LimitError(concat(body.snippet->name, ": axis ", axis, " of ", what, " has length ", shape[axis],
                                    ", and a kernel can index at most ", limit));
}

/// Whether an array of this shape can be a picture, with a row for each index of its first axis.
bool fits_picture(const Target& target, const Shape& shape) {
    return shape.rank() > 0 && shape.size() > 0 && shape.size() <= target.capacity / 64 &&
           std::max(shape[0], shape.size() / shape[0]) <= target.limits.texture_side;
}

Nodes build_pictures(LaunchBuilder kernel, const Shape& shape) {
    kernel.launch.pictures = true;
    kernel.launch.width = shape.size() / shape[0];
    return kernel.build();
}

NodePtr picture_of(const NodePtr& x) {
    LaunchBuilder kernel("kernel/picture.glsl", x->size);
    kernel.fused("value", x, Access::elements).typed(x->dtype).outputs({x->dtype});
    return build_pictures(std::move(kernel), x->shape)[0];
}

/// A kernel may read anywhere, so it is given every page of every input. Those of up to `picture_size` elements that
/// it reads one element at a time become pictures.
Reading read_inputs(const Target& target, kernel::Body& body, const Nodes& arrays, std::int64_t picture_size) {
    Reading reading;
    std::int64_t samplers = 0;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        kernel::Body::Input& input = body.inputs[i];
        if (input.pages == 0) continue;
        const Shape& shape = arrays[i]->shape;
        expect_indexable(body, input.name, shape, INT32_MAX);
        for (const std::int64_t length : shape)
            reading.axes.push_back(axis_words(std::max<std::int64_t>(length - (body.edge == "mirror"), 1), length));
        const NodePtr x = arrays[i]->size > 0 ? arrays[i] : graph::constant(0, input.dtype);
        const std::int64_t pages = x->as<graph::Constant>() ? 0 : ceil_div(x->size, target.page());
        if ((samplers += pages * traits(input.dtype).planes) > target.limits.samplers)
            throw LimitError(concat(body.snippet->name, ": one pass can read ", target.limits.samplers, " textures of ",
                                    target.page(), " elements, but the inputs up to ", input.name, " take ", samplers,
                                    "; pass fewer arrays, or slices of them"));
        input.pages = static_cast<int>(std::max<std::int64_t>(pages, 1));
        input.picture = pages == 1 && !detail::is_wide(input.dtype) && x->size <= picture_size &&
                        fits_picture(target, shape) &&
                        !body.snippet->words.contains(concat(input.name, "_vec", shape[-1]));
        if (input.picture) reading.kernel.stored(concat("input", i, "_data"), picture_of(x), Access::picture);
        for (int page = 0; page < input.pages && !input.picture; ++page) {
            const std::string name = concat("input", i, "_data_page", page, "_at");
            if (pages == 0 || input.rank == 0) {
                reading.kernel.fused(name, x, Access::both);
            } else {
                reading.kernel.stored(name, pages == 1 ? x : page_of(target, x, page), Access::both);
            }
        }
    }
    return reading;
}

/// The launch for one page of each of the results that body.written names.
LaunchBuilder page_launch(const Target& target, const Reading& reading, const kernel::Shared<kernel::Body>& body,
                          const Shape& shape, int width, const Range& page, std::int64_t work) {
    LaunchBuilder kernel = reading.kernel;
    const std::int64_t first_item = page.first / width;
    const std::int64_t items = ceil_div(page.first + page.count, width) - first_item;
    // The output's axes follow the inputs'. Each ends with the coordinate at which this page starts.
    std::vector<Argument>& axes = kernel.launch.vectors.emplace_back("axes", reading.axes).second;
    const std::vector<std::int64_t> strides = shape.strides();
    for (int axis = 0; axis < shape.rank(); ++axis)
        axes.push_back(axis_words(shape[axis], first_item / strides[axis] % shape[axis]));
    kernel.uniform("first_component", page.first % width).uniform("last_item", items - 1);
    kernel.uniform("page_shift", std::countr_zero(static_cast<std::uint64_t>(target.page())));
    kernel.define(concat("WIDTH ", width)).resize(page.count);
    // Only a large stencil gains enough from this to be worth another program.
    const bool stencil = width == 1 && !body->snippet->loops && shape.size() >= 1 << 16;
    kernel.define("ONE_ROW", stencil && shape[-1] % 4 == 0);
    kernel.launch.body = body;
    kernel.launch.work = items * work;
    return kernel;
}

} // namespace

Nodes run_body(const Target& target, kernel::Body body, const Nodes& arrays, const Shape& shape, std::int64_t work) {
    const std::vector<kernel::ValueType> types = body.snippet->results(*body.snippet->function("kernel"));
    expect_indexable(body, "the result", shape, longest_inner_axis);
    // In a loop, the four calls of a fragment would each fetch whole texels, and the fragments that run together would
    // lie far apart. So a large fragment pass with loops works on pictures, as a shader written by hand does.
    const bool pictures = !target.compute && body.snippet->loops && shape.size() >= 1 << 18 &&
                          fits_picture(target, shape) &&
                          std::ranges::count(types, 1, &kernel::ValueType::width) == std::ssize(types) &&
                          std::ranges::none_of(types, detail::is_wide, &kernel::ValueType::dtype);
    const Reading reading = read_inputs(target, body, arrays, pictures ? 2 * shape.size() : 0);
    Nodes results(types.size());
    // The outputs of a pass have one size, so each width of result takes a pass of its own.
    for (std::size_t first = 0; first < types.size(); ++first) {
        if (results[first]) continue;
        const int width = types[first].width;
        std::vector<DType> dtypes;
        body.written.clear();
        for (std::size_t i = first; i < types.size(); ++i) {
            const bool fits = kernel::planes_in(dtypes) + traits(types[i].dtype).planes <= kernel::most_fields;
            if (types[i].width != width || results[i] || !fits) continue;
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
            LaunchBuilder kernel = page_launch(target, reading, shared, shape, width, page, work);
            kernel.outputs(dtypes).define("PICTURE", pictures);
            const Nodes parts = pictures ? build_pictures(std::move(kernel), shape) : kernel.build();
            for (std::size_t i = 0; i < parts.size(); ++i) pages[i].push_back(parts[i]);
        }
        // A picture is seen through a view, which becomes an ordinary page if it is ever stored.
        const graph::Action joined = pictures ? graph::Action(graph::View{{{whole.size(), 1}}}) : graph::Pages{};
        for (std::size_t i = 0; i < dtypes.size(); ++i)
            results[body.written[i]] = pages[i].empty() ? graph::constant(0, dtypes[i], whole)
                                                        : graph::make(joined, dtypes[i], whole, pages[i]);
    }
    return results;
}

} // namespace tx::plan
