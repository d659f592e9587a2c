// Users' GLSL, and compiled functions.
#include "bindings.hpp"

namespace tx::python {
namespace {

using Handles = std::vector<AnyArray>;
using Traced = std::pair<Handles, int>;

Handles call_kernel(const dynamic::Kernel& kernel, const Context& gpu, const Shape& shape,
                    const std::vector<std::pair<std::string, AnyArray>>& named) {
    std::vector<KernelInput> inputs;
    inputs.reserve(named.size());
    for (const auto& [name, value] : named) inputs.emplace_back(name, value);
    return kernel(gpu, shape, inputs);
}

Traced call_compiled(const dynamic::Compiled& compiled, const Context& gpu, const Handles& arguments,
                     nb::handle function) {
    auto [arrays, form] = compiled(gpu, arguments, [function](const Handles& stand_ins) {
        const WithGil acquired;
        auto [results, kind] = nb::cast<Traced>(function(stand_ins));
        return dynamic::Compiled::Results{std::move(results), kind};
    });
    return {std::move(arrays), form};
}

} // namespace

void bind_kernels(nb::module_& module) {
    nb::class_<dynamic::GlslFunction>(module, "GlslFunction")
        .def(nb::init<std::string, std::string>())
        .def("parameter_types", &dynamic::GlslFunction::parameter_types)
        .def("call", &dynamic::GlslFunction::operator(), without_gil);
    nb::class_<dynamic::GlslReducer>(module, "GlslReducer")
        .def(nb::init<std::string, std::string>())
        .def("gives_tuple", &dynamic::GlslReducer::gives_tuple)
        .def(
            "call",
            [](const dynamic::GlslReducer& reducer, const Handles& arrays, const AxisList& axes, bool keepdims) {
                return reducer.reduce(arrays, reducing(axes, keepdims));
            },
            nb::arg(), nb::arg().none(), nb::arg(), without_gil);
    nb::class_<dynamic::Kernel>(module, "Kernel")
        .def(
            "__init__",
            [](dynamic::Kernel* place, std::string source, std::string_view edge, std::string name, std::int64_t work) {
                new (place) dynamic::Kernel(std::move(source), {parse_edge(edge), std::move(name), work});
            })
        .def("gives_tuple", &dynamic::Kernel::gives_tuple)
        .def("call", &call_kernel, without_gil);
    nb::class_<dynamic::Compiled>(module, "Compiled").def(nb::init<>()).def("call", &call_compiled, without_gil);
}

} // namespace tx::python
