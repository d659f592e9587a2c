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
                     Callback<Traced(Handles)> function) {
    auto [arrays, form] = compiled(gpu, arguments, [function](const Handles& stand_ins) {
        const WithGil acquired;
        auto [results, kind] = nb::cast<Traced>(function(stand_ins));
        return dynamic::Compiled::Results{std::move(results), kind};
    });
    return {std::move(arrays), form};
}

} // namespace

void bind_kernels(nb::module_& module) {
    nb::class_<dynamic::GlslFunction> function(module, "GlslFunction");
    function.def(nb::init<std::string, std::string>());
    function.def("parameter_types", &dynamic::GlslFunction::parameter_types);
    def(function, "call", &dynamic::GlslFunction::operator());
    nb::class_<dynamic::GlslReducer> reducer(module, "GlslReducer");
    reducer.def(nb::init<std::string, std::string>());
    reducer.def("gives_tuple", &dynamic::GlslReducer::gives_tuple);
    def(reducer, "call", [](const dynamic::GlslReducer& self, const Handles& arrays, const AxisList& axes, bool keep) {
        return self.reduce(arrays, reducing(axes, keep));
    });
    nb::class_<dynamic::Kernel> kernel(module, "Kernel");
    kernel.def(nb::new_([](std::string source, std::string_view edge, std::string name, std::int64_t work) {
        return dynamic::Kernel(std::move(source), {parse_edge(edge), std::move(name), work});
    }));
    kernel.def("gives_tuple", &dynamic::Kernel::gives_tuple);
    def(kernel, "call", &call_kernel);
    def(nb::class_<dynamic::Compiled>(module, "Compiled").def(nb::init<>()), "call", &call_compiled);
}

} // namespace tx::python
