// Whatever state the host has set, results are right and the state is left as it was.
#include "host.hpp"

#include <array>

namespace {

/// A piece of host state, which `set` turns on and off.
struct HostState {
    std::string name;
    std::function<void(bool)> set;
};

void enable(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

HostState capability(
    const char* name, GLenum which, const std::function<void()>& prepare = [] {}) {
    return {name, [=](bool on) {
                prepare();
                enable(which, on);
            }};
}

GLuint generated(void (*generate)(GLsizei, GLuint*)) {
    GLuint id = 0;
    generate(1, &id);
    return id;
}

GLuint host_buffer() {
    const GLuint buffer = generated(glGenBuffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 256, nullptr, GL_STREAM_DRAW);
    return buffer;
}

GLuint host_program() {
    const char* source = R"(#version 410
        subroutine float Height();
        subroutine(Height) float low() { return 0.0; }
        subroutine(Height) float high() { return 1.0; }
        subroutine uniform Height height;
        void main() { gl_Position = vec4(height()); })";
    const char* captured = "gl_Position";
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    const GLuint program = glCreateProgram();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    return program;
}

std::vector<HostState> rasterizer_states() {
    std::vector<HostState> states{
        capability("blend", GL_BLEND, [] { glBlendFunc(GL_ZERO, GL_ZERO); }),
        capability("scissor", GL_SCISSOR_TEST, [] { glScissor(1, 1, 1, 1); }),
        capability("rasterizer discard", GL_RASTERIZER_DISCARD),
        capability("culling", GL_CULL_FACE, [] { glCullFace(GL_FRONT_AND_BACK); }),
        capability("logic op", GL_COLOR_LOGIC_OP, [] { glLogicOp(GL_COPY_INVERTED); }),
        capability("depth test", GL_DEPTH_TEST, [] { glDepthFunc(GL_NEVER); }),
        capability("stencil test", GL_STENCIL_TEST, [] { glStencilFunc(GL_NEVER, 0, 0); }),
        capability("primitive restart", GL_PRIMITIVE_RESTART, [] { glPrimitiveRestartIndex(1); }),
        capability("polygon smoothing", GL_POLYGON_SMOOTH),
        capability("alpha to coverage", GL_SAMPLE_ALPHA_TO_COVERAGE),
        capability("sRGB", GL_FRAMEBUFFER_SRGB),
        capability("clip distance", GL_CLIP_DISTANCE7),
        {"blend of one target", [](bool on) { on ? glEnablei(GL_BLEND, 1) : glDisablei(GL_BLEND, 1); }},
        {"colour mask", [](bool on) { glColorMask(!on, GL_TRUE, !on, GL_TRUE); }},
        {"colour mask of one target", [](bool on) { glColorMaski(1, !on, !on, !on, !on); }},
        {"polygon mode", [](bool on) { glPolygonMode(GL_FRONT_AND_BACK, on ? GL_LINE : GL_FILL); }},
        {"viewports", [](bool on) { glViewport(3, 2, on ? 1 : 9, 5), glViewportIndexedf(1, 4, 4, 2, 2); }}};
    if (GLAD_GL_ARB_clip_control)
        states.push_back({"clip control", [](bool on) {
                              glClipControl(on ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                                            on ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
                          }});
    return states;
}

std::vector<HostState> transfer_states() {
    const GLuint buffer = host_buffer();
    std::vector<HostState> states{
        {"read clamping", [](bool on) { glClampColor(GL_CLAMP_READ_COLOR, on ? GL_TRUE : GL_FIXED_ONLY); }},
        {"pack buffer", [=](bool on) { glBindBuffer(GL_PIXEL_PACK_BUFFER, on ? buffer : 0); }},
        {"unpack buffer", [=](bool on) { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, on ? buffer : 0); }}};
    auto store = [&](const std::string& name, GLenum pack, GLenum unpack, GLint value, GLint neutral = 0) {
        states.push_back({"pack " + name, [=](bool on) { glPixelStorei(pack, on ? value : neutral); }});
        states.push_back({"unpack " + name, [=](bool on) { glPixelStorei(unpack, on ? value : neutral); }});
    };
    store("swap bytes", GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, 1);
    store("row length", GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, 700);
    store("skip rows", GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, 2);
    store("skip pixels", GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, 3);
    store("alignment", GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, 8, 4);
    return states;
}

std::vector<HostState> binding_states() {
    const GLuint texture = test::make_texture(GL_RGBA8, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    const GLuint sampler = generated(glGenSamplers); // Its default filter needs mipmaps.
    const GLuint vertices = generated(glGenVertexArrays);
    const GLuint query = generated(glGenQueries);
    const GLuint pipeline = generated(glGenProgramPipelines);
    const std::array framebuffers{generated(glGenFramebuffers), generated(glGenFramebuffers)};
    const GLuint program = host_program();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, host_buffer());
    auto subroutine = [=](const char* name) {
        return [=](bool on) {
            glUseProgram(on ? program : 0);
            const GLuint chosen = glGetSubroutineIndex(program, GL_VERTEX_SHADER, name);
            if (on) glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &chosen);
        };
    };
    auto each_unit = [](const std::function<void(GLuint)>& bind) {
        for (GLuint unit = 0; unit < 20; ++unit) glActiveTexture(GL_TEXTURE0 + unit), bind(unit);
        glActiveTexture(GL_TEXTURE0);
    };
    std::vector<HostState> states{
        {"sampler objects", [=](bool on) { each_unit([=](GLuint unit) { glBindSampler(unit, on ? sampler : 0); }); }},
        {"textures", [=](bool on) { each_unit([=](GLuint) { glBindTexture(GL_TEXTURE_2D, on ? texture : 0); }); }},
        {"active texture unit", [](bool on) { glActiveTexture(on ? GL_TEXTURE18 : GL_TEXTURE0); }},
        {"vertex array", [=](bool on) { glBindVertexArray(on ? vertices : 0); }},
        {"draw framebuffer", [=](bool on) { glBindFramebuffer(GL_DRAW_FRAMEBUFFER, on ? framebuffers[0] : 0); }},
        {"read framebuffer", [=](bool on) { glBindFramebuffer(GL_READ_FRAMEBUFFER, on ? framebuffers[1] : 0); }},
        {"program pipeline", [=](bool on) { glBindProgramPipeline(on ? pipeline : 0); }},
        {"occlusion query",
         [=](bool on) { on ? glBeginQuery(GL_SAMPLES_PASSED, query) : glEndQuery(GL_SAMPLES_PASSED); }},
        {"program with one subroutine", subroutine("low")},
        {"program with another subroutine", subroutine("high")},
        {"transform feedback", [=](bool on) {
             on ? glUseProgram(program) : glEndTransformFeedback();
             on ? glBeginTransformFeedback(GL_POINTS) : glUseProgram(0);
         }}};
    if (GLAD_GL_VERSION_4_3)
        states.push_back({"image units", [=](bool on) {
                              for (GLuint unit = 0; unit < 8; ++unit)
                                  glBindImageTexture(unit, on ? texture : 0, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
                          }});
    return states;
}

std::vector<HostState> fixed_function_states() {
    static const std::array<GLubyte, 128> no_stipple{};
    static const std::array<GLdouble, 4> hides_all{0, 0, 0, -1};
    return {capability("alpha test", GL_ALPHA_TEST, [] { glAlphaFunc(GL_NEVER, 0); }),
            capability("clip plane", GL_CLIP_PLANE0, [] { glClipPlane(GL_CLIP_PLANE0, hides_all.data()); }),
            capability("polygon stipple", GL_POLYGON_STIPPLE, [] { glPolygonStipple(no_stipple.data()); }),
            capability("fog", GL_FOG),
            {"polygon mode of one face", [](bool on) { glPolygonMode(GL_FRONT, on ? GL_POINT : GL_FILL); }},
            {"fragment clamping", [](bool on) { glClampColor(GL_CLAMP_FRAGMENT_COLOR, on ? GL_TRUE : GL_FIXED_ONLY); }},
            {"pixel transfer scale", [](bool on) { glPixelTransferf(GL_GREEN_SCALE, on ? 2 : 1); }},
            {"pixel transfer bias", [](bool on) { glPixelTransferf(GL_ALPHA_BIAS, on ? 0.5f : 0); }},
            {"pixel map", [](bool on) { glPixelTransferi(GL_MAP_COLOR, on); }}};
}

/// Uploads, maps, folds into several targets and downloads. New values each time keep a stale texture from passing.
void check_work(const tx::Context& gpu, std::int64_t count) {
    static unsigned seed = 0;
    const std::vector<float> values = test::uniform(count, ++seed, -50, 50);
    std::vector<float> doubled(values.size());
    std::vector<std::int32_t> whole(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) doubled[i] = 2 * values[i], whole[i] = static_cast<int>(values[i]);
    const tx::Array<float> x = gpu.upload(values);
    CHECK(((x * 2).to_vector() == doubled));
    CHECK((x.astype<std::int32_t>().to_vector() == whole));
    CHECK(tx::argmax(x).item() == std::max_element(values.begin(), values.end()) - values.begin());
}

void check_each_state(test::Profile profile) {
    const test::Host host(profile);
    REQUIRE(host.offered());
    std::vector<HostState> states;
    for (const auto& group : {rasterizer_states(), transfer_states(), binding_states()})
        states.insert(states.end(), group.begin(), group.end());
    if (profile == test::Profile::compatibility)
        for (const HostState& state : fixed_function_states()) states.insert(states.begin(), state);
    const tx::Context gpu = host.adopt();
    for (const HostState& state : states) {
        INFO(state.name);
        state.set(true);
        const test::Snapshot before = test::snapshot();
        REQUIRE(glGetError() == GL_NO_ERROR);
        check_work(gpu, 1237);
        gpu.trim(); // So that the next state meets the making of textures too.
        test::check_unchanged(before);
        state.set(false);
    }
    // Then all at once, from adoption to destruction, at a size that travels through pixel buffers.
    std::erase_if(states, [](const HostState& state) { return state.name == "occlusion query"; });
    for (const HostState& state : states) state.set(true);
    const test::Snapshot before = test::snapshot();
    REQUIRE(glGetError() == GL_NO_ERROR);
    check_work(host.adopt(), (1 << 18) + 5);
    test::check_unchanged(before);
    glEndTransformFeedback();
}

/// Whether this run has told Mesa to offer no other profile. The test embedding.gl41-compatibility makes up for it.
bool core_only() {
    const char* version = std::getenv("MESA_GL_VERSION_OVERRIDE");
    return version && std::string_view(version).ends_with("FC");
}

} // namespace

TEST_CASE("each piece of a core host's state is neutralised and restored") { check_each_state(test::Profile::core); }

TEST_CASE("each piece of a compatibility host's state is neutralised and restored" * doctest::skip(core_only())) {
    check_each_state(test::Profile::compatibility);
}

TEST_CASE("conditional rendering is refused, and stays on") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    const GLuint query = generated(glGenQueries);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    const tx::Array<float> x = gpu.upload({1.0f, 2.0f}) + 1;
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    test::check_throws<tx::ContextError>([&] { x.to_vector(); }, "glEndConditionalRender");
    test::check_throws<tx::ContextError>([&] { host.adopt(); }, "glEndConditionalRender");
    glEndConditionalRender();
    CHECK(glGetError() == GL_NO_ERROR);
    test::check_close(x, {2, 3});
}

TEST_CASE("the host's pending error is not taken for the engine's, even while it counts samples") {
    const test::Host host;
    glBeginQuery(GL_ANY_SAMPLES_PASSED, generated(glGenQueries));
    const tx::Context gpu = host.adopt();
    const tx::Array<float> x = gpu.upload({1.0f, 2.0f});
    glEnable(0);
    test::check_close(x, {1, 2});
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

TEST_CASE("GLSL with loops leaves the host's storage buffers and queries alone") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    const tx::GlslFunction<float> count("float f(float x) { for (float i = x; i > 0.0; --i) ++x; return x; }");
    const GLuint buffer = host_buffer(), general = host_buffer();
    if (GLAD_GL_VERSION_4_3) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 0, 64);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, general);
    }
    const auto bindings = [] {
        std::array<GLint, 5> found{};
        glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &found[0]);
        if (!GLAD_GL_VERSION_4_3) return found;
        glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &found[1]);
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &found[2]);
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_SIZE, 0, &found[3]);
        glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 1, &found[4]);
        return found;
    };
    const auto before = bindings();
    test::check_close(count(gpu.upload({3.0f, 5.0f})), {6, 10});
    CHECK(tx::sum(tx::ones(gpu, {40'000})).item() == 40'000); // Its work groups share a storage buffer.
    CHECK((bindings() == before));

    glBeginQuery(GL_SAMPLES_PASSED, generated(glGenQueries));
    const auto counting = bindings();
    const tx::Array<float> pending = count(gpu.upload({4.0f}));
    if (gpu.backend() == tx::Backend::fragment && test::on_llvmpipe(gpu)) {
        test::check_throws<tx::ContextError>([&] { pending.evaluate(); }, "glEndQuery");
    } else {
        test::check_close(pending, {8});
    }
    CHECK((bindings() == counting));
    glEndQuery(GL_SAMPLES_PASSED);
    test::check_close(pending, {8});
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("state is restored after an error and after a scope") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    glEnable(GL_RASTERIZER_DISCARD);
    const test::Snapshot before = test::snapshot();
    const tx::GlslFunction<float> broken("float broken(float x) { return missing; }");
    CHECK_THROWS_AS(broken(gpu.upload({1.0f})).to_vector(), tx::CompileError);
    test::check_unchanged(before);
    {
        const auto scope = gpu.scope();
        test::check_close(gpu.upload({1.0f, 2.0f}) + 1, {2, 3});
    }
    test::check_unchanged(before);
}
