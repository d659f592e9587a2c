#include <texelate/core/device.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

namespace tx {

std::string to_text(Backend backend) {
    return backend == Backend::fragment ? "fragment" : backend == Backend::compute ? "compute" : "auto";
}

Backend parse_backend(std::string_view name) {
    for (Backend backend : {Backend::automatic, Backend::fragment, Backend::compute})
        if (name == to_text(backend)) return backend;
    throw ArgumentError(concat("unknown back end '", name, "'; use auto, fragment or compute"));
}

} // namespace tx
