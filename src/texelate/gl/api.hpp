// One context's OpenGL functions, and move-only owners of its objects.
#pragma once

#include <glad/gl.h>

#include <functional>
#include <string_view>
#include <utility>

namespace tx::gl {

/// Whether passes may queue while the driver links. `on_demand` imitates threads that are done only when waited for.
enum class Linking { at_once, on_threads, on_demand };

struct Api : GladGLContext {
    /// Loads the functions of the current context; throws a ContextError if there is none, or it is older than 4.1.
    explicit Api(const std::function<void*(const char*)>& load);

    GLint integer(GLenum name) const {
        GLint value = 0;
        GetIntegerv(name, &value);
        return value;
    }

    /// Forgets earlier errors, since a stale one would hide the next.
    void clear_errors() const {
        for (int i = 0; i < 16 && GetError() != GL_NO_ERROR;) ++i;
    }

    /// Throws a ContextLostError if the driver has reset the context. Any call may then fail, and seem to have another
    /// cause, so this goes before the error that names that one.
    void expect_alive(std::string_view doing) const;

    /// Whether a buffer can stay mapped while the GPU uses it.
    bool maps_for_good() const { return VERSION_4_4 || ARB_buffer_storage; }
    /// Gives the buffer at a binding point its storage in the host's memory, and maps it for good; throws an
    /// OutOfMemoryError if it cannot.
    void* map_new(GLenum target, GLsizeiptr bytes, GLbitfield access, const void* contents = nullptr) const;

    /// Whether this is WebGL2, which has only a part of the functions and the state.
    bool webgl_only = false;
    /// Whether fragment shaders are written in GLSL ES 3.00: on WebGL2, or for tests with TEXELATE_GLSL=es.
    bool es_shaders = false;
    /// Whether the fixed-function state of old OpenGL is there too.
    bool compatibility = false;
    Linking linking = Linking::at_once;
    /// Whether the queue must be empty before an upload and after a pass; see races_with_its_queue().
    bool racy = false;
    /// Whether a texture gets a spare row if its height would be a power of two; see compiles_for_heights().
    bool odd_heights = false;
    /// Whether a draw is cut to size by the scissor test, and not by the viewport; see splits_clipped_triangles().
    bool scissors = false;
    /// Whether the context is the engine's own, so that nobody else changes its state.
    bool owned = true;
    /// Set once the driver is known to have reset the context.
    mutable bool lost = false;
    /// Set when the context cannot be made current any more. Its objects are then left for the driver to free.
    bool abandoned = false;

private:
    void load_webgl();
};

enum class Kind { texture, buffer, framebuffer, vertex_array, sampler, query, shader, program };

/// Owns a GL object. It must be made and destroyed while its context is current, or abandoned.
class Object {
public:
    Object() = default;
    /// `shader_type` is for shaders only.
    Object(const Api& gl, Kind kind, GLenum shader_type = 0);
    Object(Object&& other) noexcept { swap(other); }
    Object& operator=(Object&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Object();

    GLuint id() const { return id_; }

private:
    void swap(Object& other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(kind_, other.kind_);
        std::swap(id_, other.id_);
    }

    const Api* gl_ = nullptr;
    Kind kind_ = Kind::texture;
    GLuint id_ = 0;
};

/// A point in the stream of commands that the host can wait for.
class Fence {
public:
    explicit Fence(const Api& gl) : gl_(gl) {}
    Fence(const Fence&) = delete;
    Fence& operator=(const Fence&) = delete;
    ~Fence() { clear(); }

    /// Marks the end of the commands given so far, and sends them on their way.
    void set();
    /// Whether the GPU has passed the mark, or there is none.
    bool passed() const { return !sync_ || gl_.ClientWaitSync(sync_, 0, 0) != GL_TIMEOUT_EXPIRED; }
    /// Returns when the GPU has passed the mark, or at once if there is none.
    void wait();
    /// Makes the later commands of the current context wait for the mark, which may be another context's.
    void follow() const {
        if (sync_) gl_.WaitSync(sync_, 0, GL_TIMEOUT_IGNORED);
    }

private:
    void clear();

    const Api& gl_;
    GLsync sync_ = nullptr;
};

} // namespace tx::gl
