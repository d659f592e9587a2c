// A libEGL that passes everything on to the real one, but goes wrong in the ways that the environment asks for:
//   FAULTY_FIND, FAULTY_PUT  its compiler reads the second text wherever a shader has the first, line by line
//   FAULTY_CALL              this OpenGL function misbehaves
//   FAULTY_RENDERER          it goes by this name
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>

namespace {

void* real_address(const char* name) {
    static auto* const find =
        reinterpret_cast<void* (*)(const char*)>(dlsym(dlopen(REAL_EGL, RTLD_NOW), "eglGetProcAddress"));
    return find(name);
}

template <class Result = void, class... Arguments> Result call(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(real_address(name))(arguments...);
}

std::string setting(const char* name) { return std::getenv(name) ? std::getenv(name) : ""; }

void misread_source(unsigned shader, int, const char* const* texts, const int* lengths) {
    std::istringstream finds(setting("FAULTY_FIND")), puts(setting("FAULTY_PUT") + '\n');
    std::string text(texts[0], lengths[0]);
    for (std::string find, put; std::getline(finds, find) && std::getline(puts, put);)
        for (std::size_t at = 0; (at = text.find(find, at)) != std::string::npos; at += put.size())
            text.replace(at, find.size(), put);
    const char* data = text.c_str();
    call("glShaderSource", shader, 1, &data, nullptr);
}

void flip_a_bit_now_and_then(int x, int y, int width, int height, unsigned format, unsigned type, char* pixels) {
    static int calls = 0;
    call("glReadPixels", x, y, width, height, format, type, pixels);
    if (pixels && ++calls % 3 == 0) pixels[0] ^= 1;
}

void have_eight_units(unsigned unit) { call("glActiveTexture", std::min(unit, 0x84C0u + 7)); }

const char* go_by_another_name(unsigned name) {
    return name == 0x1F01 ? std::getenv("FAULTY_RENDERER") : call<const char*>("glGetString", name);
}

} // namespace

extern "C" void* eglGetProcAddress(const char* function) {
    const std::string name = function;
    const bool misbehaves = name == setting("FAULTY_CALL");
    if (name == "glShaderSource" && !setting("FAULTY_FIND").empty()) return reinterpret_cast<void*>(misread_source);
    if (name == "glGetString" && !setting("FAULTY_RENDERER").empty())
        return reinterpret_cast<void*>(go_by_another_name);
    if (name == "glReadPixels" && misbehaves) return reinterpret_cast<void*>(flip_a_bit_now_and_then);
    if (name == "glActiveTexture" && misbehaves) return reinterpret_cast<void*>(have_eight_units);
    return real_address(function);
}
