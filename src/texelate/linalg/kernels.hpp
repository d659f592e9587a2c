// Running the kernels of shaders/linalg in any floating type, on panels of any height. Not part of the public API.
#pragma once

#include <texelate/linalg/job.hpp>
#include <texelate/toolkit/kernels.hpp>

#include <map>

namespace tx::linalg::detail {

/// Factorizations work through this many columns one at a time, then update all the rest with matrix products.
inline constexpr std::int64_t panel_width = 32;
/// A kernel that searches or sums down a panel takes this many rows in each call, as a GPU runs a long loop slowly.
inline constexpr std::int64_t group_rows = 16;

/// The kernel in shaders/linalg/NAME.glsl, which may use real.glsl or complex.glsl, and one file more.
/// The first axis of its results, and of its inputs that have axes, counts the matrices.
class TypedKernel {
public:
    explicit TypedKernel(std::string_view name, std::string_view shared = "panel", Edge edge = Edge::clamp);
    std::vector<AnyArray> operator()(DType dtype, const Shape& shape, const std::vector<KernelInput>& inputs) const;

private:
    std::map<DType, dynamic::Kernel> kernels_;
};

using State = std::vector<AnyArray>;

/// The state after state = step(state, k) for each k below `steps`. The step is compiled, so k is a uniform.
State repeat(const Job& job, State state, std::int64_t steps,
             const std::function<State(const State&, const AnyArray&)>& step);

/// Matrices with their rows padded to whole texels, in the strips that real.glsl and complex.glsl describe.
AnyArray to_strips(const AnyArray& a);

/// The matrices after `repeat` of a step that takes them in strips.
AnyArray step_through(const Job& job, const AnyArray& a, std::int64_t steps,
                      const std::function<AnyArray(const AnyArray&, const AnyArray&)>& step);

/// Calls a kernel for each strip of each `group` rows of a panel. It gets `panel` and `group` besides the inputs.
AnyArray over_rows(const TypedKernel& kernel, const AnyArray& panel, std::vector<KernelInput> inputs,
                   std::int64_t group = 1);

} // namespace tx::linalg::detail
