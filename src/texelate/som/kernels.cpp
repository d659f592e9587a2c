#include <texelate/som/detail/kernels.hpp>

#include <texelate/array/manipulation.hpp>

namespace tx::som::detail {

Array<float> on_grid(const Context& gpu, const Grid& grid, std::string_view name, std::int64_t work, const Shape& shape,
                     std::vector<KernelInput> inputs) {
    const tx::Kernel<float> kernel(
        concat(kernel_file("floats.glsl"), kernel_file("grid.glsl"), kernel_file(concat(name, ".glsl"))),
        {.name = concat("som/", name), .work = work});
    inputs.insert(
        inputs.end(),
        {{"rows", grid.rows}, {"cols", grid.cols}, {"hex", grid.lattice == Lattice::hex}, {"toroid", grid.toroid}});
    return kernel(gpu, shape, inputs);
}

bool is_small(const Context& gpu, std::int64_t rows, std::int64_t nodes, std::int64_t width) {
    // One invocation makes four calls, so these loops stay within the least Limits::loop_iterations.
    const bool short_loops = rows <= 4096 && nodes * (width / 4 + 3) <= 2048;
    return short_loops && std::max(rows, nodes) * width <= gpu.limits().page_elements() &&
           rows * nodes * width <= gpu.limits().large_work / 16384;
}

Nearest nearest_nodes(const Array<float>& rows, const Array<float>& nodes, const NearestOptions& options) {
    const Context gpu = rows.context();
    const std::int64_t count = rows.shape()[0];
    if (options.metric != Metric::euclidean || !is_small(gpu, count, nodes.shape()[0], nodes.shape()[1]))
        return nearest(rows, nodes, options);
    const auto [index, distance] = som_kernel<std::int32_t, float>("search", 4 * nodes.size())(
        {count}, {{"x", reshape(rows, {count, -1, 4})},
                  {"nodes", reshape(nodes, {nodes.shape()[0], -1, 4})},
                  {"exclude", options.exclude ? *options.exclude : gpu.upload(std::vector{-1})}});
    return {index, distance};
}

} // namespace tx::som::detail
