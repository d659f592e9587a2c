#include <texelate/runtime/context.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/platform.hpp>
#include <texelate/runtime/engine.hpp>

#include <charconv>
#include <cstdlib>

namespace tx {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// The options, with what they leave open taken from the environment.
ContextOptions completed(ContextOptions options) {
    if (const auto name = environment("TEXELATE_BACKEND"); options.backend == Backend::automatic && !name.empty()) {
        try {
            options.backend = parse_backend(name);
        } catch (const ArgumentError& error) {
            throw ArgumentError(concat("TEXELATE_BACKEND: ", error.what()));
        }
    }
    if (const auto text = environment("TEXELATE_DEVICE"); !options.device && !text.empty()) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), options.device.emplace());
        if (error != std::errc{} || end != text.data() + text.size())
            throw ArgumentError(concat("TEXELATE_DEVICE: '", text, "' is not a device number"));
    }
    if (environment("TEXELATE_SELF_TEST") == "0") options.self_test = false;
    if (const auto text = environment("TEXELATE_KEEP_CURRENT"); !options.keep_current && !text.empty()) {
        if (text != "0" && text != "1")
            throw ArgumentError(concat("TEXELATE_KEEP_CURRENT: '", text, "' is not 0 or 1"));
        options.keep_current = text == "1";
    }
    return options;
}

} // namespace

std::vector<DeviceInfo> devices() { return gl::list_devices(); }

Context Context::headless(const ContextOptions& options) {
    const ContextOptions chosen = completed(options);
    return Context(std::make_shared<runtime::Engine>(gl::open_headless(chosen.device), chosen));
}

Context Context::adopt_loader(const Loader& load, const ContextOptions& options) {
    const ContextOptions chosen = completed(options);
    return Context(std::make_shared<runtime::Engine>(gl::adopt_current(load), chosen));
}

std::shared_ptr<graph::Node> Context::upload_bytes(DType dtype, const void* data, std::int64_t count,
                                                   const Shape& shape, const std::function<void()>& work) const {
    if (count != shape.size()) throw ShapeError(concat("upload: ", count, " values do not fill shape ", shape));
    return engine_->upload(dtype, data, shape, work);
}

void Context::reject(Number value, DType dtype) {
    throw ArgumentError(concat("upload: ", value, " does not fit in ", dtype));
}

bool Context::has_float64() const { return engine_->float64_fault().empty(); }
const DeviceInfo& Context::device() const { return engine_->device(); }
Backend Context::backend() const { return engine_->target().compute ? Backend::compute : Backend::fragment; }
const Limits& Context::limits() const { return engine_->target().limits; }
Counters Context::counters() const { return engine_->counters(); }
void Context::synchronize() const { engine_->synchronize(); }
void Context::trim() const { engine_->trim(); }
void Context::inject(Fault fault, int times) const { engine_->inject(fault, times); }

bool Context::stop_all() { return gl::stop_drivers(); }

Context::Scope::Scope(const Context& context) : engine_(context.engine()) { engine_->enter(); }
Context::Scope::~Scope() { engine_->leave(); }

} // namespace tx
