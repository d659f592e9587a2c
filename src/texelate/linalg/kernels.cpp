#include <texelate/linalg/kernels.hpp>

#include <texelate/array/compile.hpp>
#include <texelate/linalg/matrices.hpp>

namespace tx::linalg::detail {

TypedKernel::TypedKernel(std::string_view name, std::string_view shared, Edge edge) {
    for (const DType dtype : {DType::float32, DType::float64, DType::complex64, DType::complex128})
        kernels_.try_emplace(dtype,
                             typed_source(dtype, "linalg", {is_complex(dtype) ? "complex" : "real", shared, name}),
                             KernelOptions{.edge = edge, .name = concat("linalg/", name)});
}

std::vector<AnyArray> TypedKernel::operator()(DType dtype, const Shape& shape,
                                              const std::vector<KernelInput>& inputs) const {
    // A kernel can read only a few pages, and each matrix is a problem of its own.
    const auto is_large = [](const KernelInput& input) {
        return input.value.rank() > 0 && input.value.size() > input.value.context().limits().page_elements();
    };
    if (shape[0] <= 1 || std::ranges::none_of(inputs, is_large)) return kernels_.at(dtype)(shape, inputs);
    const auto part = [&](std::int64_t start, std::int64_t stop) {
        std::vector<KernelInput> parts = inputs;
        for (KernelInput& input : parts)
            if (input.value.rank() > 0) input.value = slice(input.value, {{start, stop}});
        return (*this)(dtype, shape.with(0, stop - start), parts);
    };
    std::vector<AnyArray> results = part(0, shape[0] / 2);
    const std::vector<AnyArray> rest = part(shape[0] / 2, shape[0]);
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = concatenate({results[i], rest[i]});
    return results;
}

State repeat(const Job& job, State state, std::int64_t steps,
             const std::function<State(const State&, const AnyArray&)>& step) {
    const dynamic::Compiled compiled;
    const auto traced = [&](const State& given) {
        return dynamic::Compiled::Results{step({given.begin(), given.end() - 1}, given.back())};
    };
    for (std::int64_t k = 0; k < steps; ++k) {
        state.push_back(dynamic::scalar(k, DType::int32));
        state = compiled({}, state, traced).arrays;
        job.poll(state[0]);
    }
    return state;
}

AnyArray to_strips(const AnyArray& a) {
    const Shape padded = a.shape().with(2, round_up(a.shape()[2], 4));
    const AnyArray whole = resized(a, 2, padded[2]);
    return is_complex(a.dtype()) ? whole : reshape(whole, {padded[0], padded[1], padded[2] / 4, 4});
}

AnyArray step_through(const Job& job, const AnyArray& a, std::int64_t steps,
                      const std::function<AnyArray(const AnyArray&, const AnyArray&)>& step) {
    const auto on_state = [&](const State& state, const AnyArray& k) { return State{step(state[0], k)}; };
    const AnyArray strips = repeat(job, {to_strips(a)}, steps, on_state)[0];
    return block(reshape(strips, a.shape().with(2, round_up(a.shape()[2], 4))), {}, {0, a.shape()[2]});
}

AnyArray over_rows(const TypedKernel& kernel, const AnyArray& panel, std::vector<KernelInput> inputs,
                   std::int64_t group) {
    const std::int64_t rows = panel.shape()[1];
    const std::int64_t tile =
        round_up(panel.context().limits().page_elements() / panel.shape().strides()[1] + 1, panel_width);
    if (rows <= panel_width + tile) {
        inputs.insert(inputs.end(), {{"panel", panel}, {"group", group}});
        return kernel(panel.dtype(), {panel.shape()[0], ceil_div(rows, group), panel.shape()[2]}, inputs)[0];
    }
    // A kernel can read only a few pages. A row depends on no others but the leading ones, so each tile gets those too.
    std::vector<AnyArray> parts;
    for (std::int64_t first = panel_width; first < rows; first += tile) {
        const AnyArray part = concatenate({block(panel, {0, panel_width}), block(panel, {first, first + tile})}, 1);
        parts.push_back(block(over_rows(kernel, part, inputs, group), {parts.empty() ? 0 : panel_width / group}));
    }
    return concatenate(parts, 1);
}

} // namespace tx::linalg::detail
