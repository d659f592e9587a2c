#include "support/files.hpp"

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

namespace demo {

std::string source(std::string_view path) {
    const std::string_view text = embedded_file(path);
    if (text.empty()) throw std::runtime_error("demos/" + std::string(path) + " was not embedded in this build");
    return std::string(text);
}

std::string format(const char* pattern, ...) {
    std::va_list arguments;
    va_start(arguments, pattern);
    std::string text(std::vsnprintf(nullptr, 0, pattern, arguments), ' ');
    va_end(arguments);
    va_start(arguments, pattern);
    std::vsnprintf(text.data(), text.size() + 1, pattern, arguments);
    va_end(arguments);
    return text;
}

} // namespace demo
