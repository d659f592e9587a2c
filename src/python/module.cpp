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

std::vector<std::pair<const char*, std::int64_t>> counters_of(const Context& gpu) {
    const Counters c = gpu.counters();
    return {{"passes", c.passes},
            {"plans", c.plans},
            {"programs_compiled", c.programs_compiled},
            {"textures", c.textures},
            {"texture_bytes", c.texture_bytes},
            {"peak_texture_bytes", c.peak_texture_bytes},
            {"pooled_bytes", c.pooled_bytes},
            {"bytes_written", c.bytes_written},
            {"bytes_uploaded", c.bytes_uploaded},
            {"bytes_downloaded", c.bytes_downloaded}};
}

Context headless(std::string_view backend, std::optional<int> device, std::optional<std::int64_t> bytes,
                 std::optional<int> texture_side, std::optional<std::int64_t> large_work) {
    Limits limits;
    limits.memory_bytes = bytes.value_or(limits.memory_bytes);
    limits.texture_side = texture_side.value_or(limits.texture_side);
    limits.large_work = large_work.value_or(limits.large_work);
    return Context::headless({parse_backend(backend), device, limits});
}

struct Scope {
    std::optional<Context::Scope> held;
};

void bind_contexts(nb::module_& module) {
    module.def("version", &version);
    module.def("devices", &devices);
    def(module, "headless", &headless);
    nb::class_<Context> context(module, "Context");
    context.def("device", &Context::device);
    context.def("backend", [](const Context& gpu) { return to_text(gpu.backend()); });
    def(context, "has_float64", &Context::has_float64);
    def(context, "counters", &counters_of);
    def(context, "synchronize", &Context::synchronize);
    def(context, "trim", &Context::trim);
    nb::class_<Scope> scope(module, "Scope");
    scope.def(nb::init<>());
    def(scope, "enter", [](Scope& self, const Context& gpu) { self.held.emplace(gpu); });
    def(scope, "leave", [](Scope& self) { self.held.reset(); });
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
    tx::python::bind_libraries(module);
    tx::python::bind_som(module);
    tx::python::bind_tables(module);
}
