#include <texelate/gl/api.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <cstdlib>

namespace tx::gl {

#ifdef __EMSCRIPTEN__
Api::Api(const std::function<void*(const char*)>&) : GladGLContext{}, webgl_only(true), es_shaders(true) {
    load_webgl();
}
#else
Api::Api(const std::function<void*(const char*)>& load) : GladGLContext{} {
    using Load = std::function<void*(const char*)>;
    auto trampoline = [](void* user, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<const Load*>(user))(name));
    };
    if (gladLoadGLContextUserPtr(this, trampoline, const_cast<Load*>(&load)) == 0)
        throw ContextError("no OpenGL context is current on this thread");
    if (!VERSION_4_1)
        throw ContextError(concat("Texelate needs OpenGL 4.1, but the context has ",
                                  reinterpret_cast<const char*>(GetString(GL_VERSION))));
    compatibility = (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    const char* const dialect = std::getenv("TEXELATE_GLSL");
    es_shaders = dialect && dialect == std::string_view("es");
}
#endif

void Api::expect_alive(std::string_view doing) const {
    const auto reset_status = VERSION_4_5 ? GetGraphicsResetStatus : GetGraphicsResetStatusARB;
    lost = lost || (reset_status && reset_status() != GL_NO_ERROR);
    if (lost)
        throw ContextLostError(concat("the driver reset the OpenGL context during ", doing, "; make a new Context"));
}

void* Api::map_new(GLenum target, GLsizeiptr bytes, GLbitfield access, const void* contents) const {
    const GLbitfield flags = access | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    BufferStorage(target, bytes, contents, flags | GL_CLIENT_STORAGE_BIT);
    void* const memory = MapBufferRange(target, 0, bytes, flags);
    BindBuffer(target, 0);
    if (memory) return memory;
    expect_alive("a transfer");
    throw OutOfMemoryError("out of memory for the buffers that carry data to and from the GPU");
}

Object::Object(const Api& gl, Kind kind, GLenum shader_type) : gl_(&gl), kind_(kind) {
    switch (kind) {
    case Kind::texture: gl.GenTextures(1, &id_); break;
    case Kind::buffer: gl.GenBuffers(1, &id_); break;
    case Kind::framebuffer: gl.GenFramebuffers(1, &id_); break;
    case Kind::vertex_array: gl.GenVertexArrays(1, &id_); break;
    case Kind::sampler: gl.GenSamplers(1, &id_); break;
    case Kind::query: gl.GenQueries(1, &id_); break;
    case Kind::shader: id_ = gl.CreateShader(shader_type); break;
    case Kind::program: id_ = gl.CreateProgram(); break;
    }
}

Object::~Object() {
    if (id_ == 0 || gl_->abandoned) return;
    switch (kind_) {
    case Kind::texture: gl_->DeleteTextures(1, &id_); break;
    case Kind::buffer: gl_->DeleteBuffers(1, &id_); break;
    case Kind::framebuffer: gl_->DeleteFramebuffers(1, &id_); break;
    case Kind::vertex_array: gl_->DeleteVertexArrays(1, &id_); break;
    case Kind::sampler: gl_->DeleteSamplers(1, &id_); break;
    case Kind::query: gl_->DeleteQueries(1, &id_); break;
    case Kind::shader: gl_->DeleteShader(id_); break;
    case Kind::program: gl_->DeleteProgram(id_); break;
    }
}

void Fence::set() {
    clear();
    sync_ = gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl_.Flush();
}

void Fence::wait() {
    constexpr GLuint64 second = 1'000'000'000;
    while (sync_ && gl_.ClientWaitSync(sync_, 0, second) == GL_TIMEOUT_EXPIRED) continue;
    clear();
}

void Fence::clear() {
    if (sync_ && !gl_.abandoned) gl_.DeleteSync(sync_);
    sync_ = nullptr;
}

} // namespace tx::gl
