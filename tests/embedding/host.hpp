// A stand-in for an application that has an OpenGL context of its own.
#pragma once

#include <glad/egl.h>
#include <glad/gl.h>
#include <support/gpu.hpp>

#include <map>

namespace test {

enum class Profile { core, compatibility };

/// An EGL context that is current from its construction.
class Host {
public:
    explicit Host(Profile profile = Profile::core, const Host* shares_with = nullptr);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// Whether the driver gave the profile that was asked for.
    bool offered() const { return offered_; }
    void make_current() const;
    void release() const;
    bool is_current() const { return eglGetCurrentContext() == context_; }
    static tx::Context adopt() { return tx::Context::adopt(eglGetProcAddress, options()); }

private:
    EGLContext context_ = nullptr;
    bool offered_ = false;
};

/// The values of the current context's state, by name.
using Snapshot = std::map<std::string, std::vector<double>>;
Snapshot snapshot();

/// Checks that the state is as it was, and that no GL error is pending.
void check_unchanged(const Snapshot& before);

/// A new GL_TEXTURE_2D with OpenGL's default filters, which leave it incomplete. It stays bound.
GLuint make_texture(GLenum internal, int width, int height, GLenum channels, GLenum type, const void* pixels);

} // namespace test
