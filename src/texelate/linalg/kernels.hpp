// Running the kernels of shaders/linalg on panels of any height. Not part of the public API.
#pragma once

#include <texelate/array/compile.hpp>
#include <texelate/array/kernel.hpp>
#include <texelate/linalg/common.hpp>

namespace tx::linalg::detail {

/// Factorizations work through this many columns one at a time, then update all the rest with matrix products.
inline constexpr std::int64_t panel_width = 32;
/// A kernel that searches or sums down a panel takes this many rows in each call, as a GPU runs a long loop slowly.
inline constexpr std::int64_t group_rows = 16;

/// The kernel in shaders/linalg/NAME.glsl, which may use what panel.glsl defines.
template <Element... More> Kernel<float, More...> linalg_kernel(std::string_view name) {
    return Kernel<float, More...>(concat(linalg_file("panel.glsl"), linalg_file(concat(name, ".glsl"))),
                                  {.name = concat("linalg/", name)});
}

/// A matrix in shape (rows, quads, 4), padded with zeros.
inline Floats to_quads(const Floats& a) {
    const Shape padded = a.shape().with(1, round_up(a.shape()[1], 4));
    return reshape(replace(zeros(a.context(), padded), {{}, {0, a.shape()[1]}}, a), {padded[0], padded[1] / 4, 4});
}

/// The matrix after quads = step(quads, k) for each k below `steps`. The step is compiled, so k is a uniform.
template <class Step> Floats step_through(const Floats& a, std::int64_t steps, const Step& step) {
    const auto compiled = compile(std::ref(step));
    Floats quads = to_quads(a);
    for (std::int64_t k = 0; k < steps; ++k) quads = compiled(quads, k);
    return slice(reshape(quads, {a.shape()[0], 4 * quads.shape()[1]}), {{}, {0, a.shape()[1]}});
}

/// Calls a kernel for each quad of each `group` rows of a panel. It gets `panel` and `group` besides the inputs.
inline Floats over_rows(const Kernel<float>& kernel, const Floats& panel, std::vector<KernelInput> inputs,
                        std::int64_t group = 1) {
    const std::int64_t rows = panel.shape()[0];
    const std::int64_t quads = panel.shape()[1];
    const std::int64_t tile = round_up(panel.context().limits().page_elements() / (4 * quads) + 1, panel_width);
    if (rows <= panel_width + tile) {
        inputs.insert(inputs.end(), {{"panel", panel}, {"group", group}});
        return kernel({ceil_div(rows, group), quads}, inputs);
    }
    // A kernel can read only a few pages. A row depends on no others but the leading ones, so each tile gets those too.
    std::vector<Floats> parts;
    for (std::int64_t first = panel_width; first < rows; first += tile) {
        const Floats part = concatenate({slice(panel, {{0, panel_width}}), slice(panel, {{first, first + tile}})});
        parts.push_back(slice(over_rows(kernel, part, inputs, group), {{parts.empty() ? 0 : panel_width / group}}));
    }
    return concatenate(parts);
}

} // namespace tx::linalg::detail
