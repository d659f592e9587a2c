// The module's entry point, its errors and its contexts.
#include "bindings.hpp"

namespace tx::python {
namespace {

template <class E> bool is(const Error& error) { return dynamic_cast<const E*>(&error) != nullptr; }

/// The class in _errors.py that stands for an error. Derived types come before their bases.
const char* class_name(const Error& error) {
    if (is<linalg::SingularMatrixError>(error)) return "SingularMatrixError";
    if (is<linalg::NotPositiveDefiniteError>(error)) return "NotPositiveDefiniteError";
    if (is<linalg::ConvergenceError>(error)) return "ConvergenceError";
    if (is<linalg::LinAlgError>(error)) return "LinAlgError";
    if (is<ShapeError>(error)) return "ShapeError";
    if (is<TypeError>(error)) return "DTypeError";
    if (is<ArgumentError>(error)) return "ArgumentError";
    if (is<FileError>(error)) return "FileError";
    if (is<ContextLostError>(error)) return "ContextLostError";
    if (is<ContextError>(error)) return "ContextError";
    if (is<CompileError>(error)) return "CompileError";
    if (is<OutOfMemoryError>(error)) return "OutOfMemoryError";
    if (is<LimitError>(error)) return "LimitError";
    return "Error";
}

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const nb::object type = nb::module_::import_("texelate._errors").attr(class_name(error));
        PyErr_Format(type.ptr(), "%s", error.what());
    }
}

nb::tuple fields_of(const DeviceInfo& d) {
    return nb::make_tuple(d.index, d.vendor, d.renderer, d.version, d.compute, d.software, d.memory_bytes);
}

nb::dict counters_of(const Context& gpu) {
    Counters c;
    {
        const WithoutGil released;
        c = gpu.counters();
    }
    const std::pair<const char*, std::int64_t> fields[] = {{"passes", c.passes},
                                                           {"plans", c.plans},
                                                           {"programs_compiled", c.programs_compiled},
                                                           {"textures", c.textures},
                                                           {"texture_bytes", c.texture_bytes},
                                                           {"peak_texture_bytes", c.peak_texture_bytes},
                                                           {"pooled_bytes", c.pooled_bytes},
                                                           {"bytes_written", c.bytes_written},
                                                           {"bytes_uploaded", c.bytes_uploaded},
                                                           {"bytes_downloaded", c.bytes_downloaded}};
    nb::dict result;
    for (const auto& field : fields) result[field.first] = field.second;
    return result;
}

struct Scope {
    std::optional<Context::Scope> held;
};

void bind_contexts(nb::module_& module) {
    module.def("version", &version);
    module.def("devices", [] {
        nb::list found;
        for (const DeviceInfo& device : devices()) found.append(fields_of(device));
        return found;
    });
    module.def(
        "headless",
        [](std::string_view backend, std::optional<int> device, std::optional<std::int64_t> memory_limit) {
            return Context::headless(
                {parse_backend(backend), device, {.memory_bytes = memory_limit.value_or(INT64_MAX)}});
        },
        nb::arg(), nb::arg().none(), nb::arg().none(), without_gil);
    nb::class_<Context>(module, "Context")
        .def("device", [](const Context& gpu) { return fields_of(gpu.device()); })
        .def("backend", [](const Context& gpu) { return to_text(gpu.backend()); })
        .def("counters", &counters_of)
        .def("synchronize", &Context::synchronize, without_gil)
        .def("trim", &Context::trim, without_gil);
    nb::class_<Scope>(module, "Scope")
        .def(nb::init<>())
        .def(
            "enter", [](Scope& scope, const Context& gpu) { scope.held.emplace(gpu); }, without_gil)
        .def(
            "leave", [](Scope& scope) { scope.held.reset(); }, without_gil);
}

} // namespace
} // namespace tx::python

NB_MODULE(_core, module) {
    nb::set_leak_warnings(false); // Arrays in other modules' globals may outlive this one at exit.
    nb::register_exception_translator(tx::python::translate);
    tx::python::finish_calls_at_exit();
    tx::python::bind_contexts(module);
    tx::python::bind_arrays(module);
    tx::python::bind_kernels(module);
    tx::python::bind_linalg(module);
    tx::python::bind_som(module);
}
