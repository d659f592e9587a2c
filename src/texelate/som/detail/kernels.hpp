// The kernels of shaders/som/, and the jobs that are small enough for the simplest of them.
#pragma once

#include <texelate/array/kernel.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/nearest/nearest.hpp>
#include <texelate/som/grid.hpp>

namespace tx::som::detail {

/// The text of a file in shaders/som/, which is compiled into the library.
std::string_view kernel_file(std::string_view path);

/// The kernel in shaders/som/NAME.glsl, which may call the functions of floats.glsl.
template <Element... Results>
tx::Kernel<Results...> som_kernel(std::string_view name, std::int64_t work, Edge edge = Edge::clamp) {
    return tx::Kernel<Results...>(concat(kernel_file("floats.glsl"), kernel_file(concat(name, ".glsl"))),
                                  {edge, concat("som/", name), work});
}

/// Runs a kernel that may call the functions of grid.glsl as well.
Array<float> on_grid(const Context& gpu, const Grid& grid, std::string_view name, std::int64_t work, const Shape& shape,
                     std::vector<KernelInput> inputs);

/// Whether a kernel should simply loop over so many rows for each node, or the other way round. The tuned search and
/// sums take some twenty programs, and on such a job compiling them takes far longer than they save in a run.
bool is_small(const Context& gpu, std::int64_t rows, std::int64_t nodes, std::int64_t width);

/// tx::nearest, in one pass if the job is small and Euclidean. The rows and nodes are padded.
Nearest nearest_nodes(const Array<float>& rows, const Array<float>& nodes, const NearestOptions& options);

} // namespace tx::som::detail
