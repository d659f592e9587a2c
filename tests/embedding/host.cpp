#include "host.hpp"

#include <cstring>

namespace test {
namespace {

EGLDisplay open_display() {
    REQUIRE(gladLoaderLoadEGL(EGL_NO_DISPLAY));
    std::vector<EGLDeviceEXT> devices(32);
    EGLint count = 0;
    if (eglQueryDevicesEXT) eglQueryDevicesEXT(32, devices.data(), &count);
    devices.resize(count);
    std::stable_partition(devices.begin(), devices.end(), [](EGLDeviceEXT device) {
        const char* names = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
        return !names || !std::strstr(names, "EGL_MESA_device_software");
    });
    devices.push_back(nullptr);
    for (EGLDeviceEXT device : devices) {
        const EGLenum platform = device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
        EGLDisplay opened = eglGetPlatformDisplayEXT(platform, device, nullptr);
        if (eglInitialize(opened, nullptr, nullptr) && gladLoaderLoadEGL(opened)) return opened;
    }
    throw std::runtime_error("EGL has no display");
}

EGLDisplay display() {
    static EGLDisplay opened = open_display();
    return opened;
}

GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

bool compatible() { return (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0; }

using Names = std::initializer_list<std::pair<const char*, GLenum>>;

} // namespace

Host::Host(Profile profile, const Host* shares_with) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    EGLDisplay shared = display();
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(shared, wanted, &config, 1, &count);
    const bool core = profile == Profile::core;
    const EGLint mask = core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    // NVIDIA gives exactly the version asked for, and the compute back end needs 4.3.
    for (EGLint minor : {3, 1}) {
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                  4,
                                  EGL_CONTEXT_MINOR_VERSION,
                                  minor,
                                  EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                  mask,
                                  EGL_NONE};
        if (!context_)
            context_ = eglCreateContext(shared, config, shares_with ? shares_with->context_ : EGL_NO_CONTEXT, version);
    }
    if (!context_ && !core) return;
    REQUIRE(context_);
    make_current();
    REQUIRE(gladLoadGL(eglGetProcAddress));
    offered_ = core || compatible();
}

Host::~Host() {
    if (is_current()) release();
    if (context_) eglDestroyContext(display(), context_);
}

void Host::make_current() const { REQUIRE(eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context_)); }
void Host::release() const { eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

// clang-format off
#define N(name) {#name, GL_##name}
// clang-format on

Snapshot snapshot() {
    Snapshot state;
    auto read = [&](Names names, const std::string& suffix = "") {
        for (const auto& [text, name] : names) glGetDoublev(name, (state[text + suffix] = {0, 0, 0, 0}).data());
    };
    auto read_indexed = [&](Names names, GLuint count) {
        for (const auto& [text, name] : names) {
            for (GLuint index = 0; index < count; ++index) {
                GLint values[4] = {};
                glGetIntegeri_v(name, index, values);
                state[text + std::to_string(index)].assign(values, values + 4);
            }
        }
    };
    // clang-format off
    read({N(CURRENT_PROGRAM), N(PROGRAM_PIPELINE_BINDING), N(VERTEX_ARRAY_BINDING), N(ARRAY_BUFFER_BINDING),
          N(DRAW_FRAMEBUFFER_BINDING), N(READ_FRAMEBUFFER_BINDING), N(DRAW_BUFFER0), N(READ_BUFFER), N(ACTIVE_TEXTURE),
          N(RASTERIZER_DISCARD), N(CULL_FACE), N(CULL_FACE_MODE), N(FRONT_FACE), N(POLYGON_MODE), N(POLYGON_SMOOTH),
          N(COLOR_LOGIC_OP), N(LOGIC_OP_MODE), N(BLEND_SRC_RGB), N(BLEND_DST_RGB), N(DEPTH_TEST), N(DEPTH_CLAMP),
          N(STENCIL_TEST), N(DITHER), N(FRAMEBUFFER_SRGB), N(SAMPLE_ALPHA_TO_COVERAGE), N(PRIMITIVE_RESTART),
          N(CLIP_DISTANCE0), N(CLIP_DISTANCE7), N(CLAMP_READ_COLOR), N(COLOR_CLEAR_VALUE),
          N(TRANSFORM_FEEDBACK_BUFFER_ACTIVE), N(TRANSFORM_FEEDBACK_BUFFER_PAUSED),
          N(PIXEL_PACK_BUFFER_BINDING), N(PACK_SWAP_BYTES), N(PACK_ROW_LENGTH), N(PACK_SKIP_ROWS), N(PACK_SKIP_PIXELS),
          N(PACK_ALIGNMENT), N(PIXEL_UNPACK_BUFFER_BINDING), N(UNPACK_SWAP_BYTES), N(UNPACK_ROW_LENGTH),
          N(UNPACK_SKIP_ROWS), N(UNPACK_SKIP_PIXELS), N(UNPACK_ALIGNMENT)});
    read_indexed({N(VIEWPORT), N(SCISSOR_BOX), N(COLOR_WRITEMASK)}, 8);
    if (GLAD_GL_ARB_clip_control) read({N(CLIP_ORIGIN), N(CLIP_DEPTH_MODE)});
    if (GLAD_GL_VERSION_4_3)
        read_indexed({N(IMAGE_BINDING_NAME), N(IMAGE_BINDING_ACCESS), N(IMAGE_BINDING_FORMAT)}, 8);
    if (compatible())
        read({N(ALPHA_TEST), N(CLAMP_FRAGMENT_COLOR), N(RED_SCALE), N(GREEN_SCALE), N(BLUE_SCALE),
              N(ALPHA_SCALE), N(RED_BIAS), N(GREEN_BIAS), N(BLUE_BIAS), N(ALPHA_BIAS), N(MAP_COLOR)});
    // clang-format on
    if (compatible()) state["POLYGON_STIPPLE"].push_back(glIsEnabled(GL_POLYGON_STIPPLE));
    for (GLuint index = 0; index < 8; ++index) {
        state["BLEND"].push_back(glIsEnabledi(GL_BLEND, index));
        state["SCISSOR_TEST"].push_back(glIsEnabledi(GL_SCISSOR_TEST, index));
    }
    const GLint active = integer(GL_ACTIVE_TEXTURE);
    for (int unit = 0; unit < 20; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        read({N(TEXTURE_BINDING_2D), N(SAMPLER_BINDING)}, std::to_string(unit));
    }
    glActiveTexture(active);
    if (const GLint program = integer(GL_CURRENT_PROGRAM)) {
        GLuint chosen = 0;
        glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &chosen);
        state["subroutine"] = {static_cast<double>(program), static_cast<double>(chosen)};
    }
    return state;
}

#undef N

void check_unchanged(const Snapshot& before) {
    CHECK(glGetError() == GL_NO_ERROR);
    Snapshot after = snapshot();
    std::string changed;
    for (const auto& [name, values] : before)
        if (after[name] != values) changed += name + ' ';
    CHECK(changed == "");
}

GLuint make_texture(GLenum internal, int width, int height, GLenum channels, GLenum type, const void* pixels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal), width, height, 0, channels, type, pixels);
    return texture;
}

} // namespace test
