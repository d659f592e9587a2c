#include <texelate/runtime/program_cache.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/glsl/source.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace tx::runtime {
namespace {

/// Throws the log of a shader or a program unless the given status is good.
template <class Get, class Log>
void check_log(GLuint id, GLenum status, Get get, Log read_log, const glsl::Source& source) {
    GLint good = GL_FALSE;
    get(id, status, &good);
    if (good) return;
    std::string log(8192, '\0');
    GLsizei length = 0;
    read_log(id, static_cast<GLsizei>(log.size()), &length, log.data());
    throw CompileError(source.locate(std::string_view(log.data(), length)));
}

/// Keeps a shader for other compilers to read, in a file that is named after its kernel and its text.
void save_shader(const std::filesystem::path& folder, const plan::Pass& pass, const std::string& text) {
    std::string kernel(pass.launch->shader.substr(0, pass.launch->shader.find('.')));
    std::ranges::replace(kernel, '/', '-');
    const auto path = folder / concat(kernel, '.', std::hash<std::string>{}(text), pass.compute ? ".comp" : ".frag");
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
        throw FileError(concat("TEXELATE_SHADER_DIR: cannot write ", path.string()));
}

} // namespace

Program::Program(const gl::Api& gl, const plan::Pass& pass)
    : outline(glsl::generate(pass)), gl_(gl), object_(gl, gl::Kind::program) {
    const glsl::Source source(outline);
    auto add = [&](GLenum stage, std::string_view text) {
        const gl::Object shader(gl, gl::Kind::shader, stage);
        const char* data = text.data();
        const auto length = static_cast<GLint>(text.size());
        gl.ShaderSource(shader.id(), 1, &data, &length);
        gl.CompileShader(shader.id());
        check_log(shader.id(), GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, source);
        gl.AttachShader(id(), shader.id());
    };
    if (!pass.compute) add(GL_VERTEX_SHADER, glsl::shader_file("engine/cover.vert.glsl"));
    add(pass.compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, source.text());
    gl.LinkProgram(id());
    check_log(id(), GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, source);
    if (const char* folder = std::getenv("TEXELATE_SHADER_DIR"); folder && *folder)
        save_shader(folder, pass, source.text());
    if (pass.compute) gl.GetProgramiv(id(), GL_COMPUTE_WORK_GROUP_SIZE, group_size_.data());
    for (int unit = 0; unit < std::ssize(pass.samplers); ++unit)
        gl.ProgramUniform1i(id(), gl.GetUniformLocation(id(), concat("page", unit).c_str()), unit);
}

GLint Program::location(std::string_view name) {
    for (const auto& [known, place] : locations_)
        if (known == name) return place;
    return locations_.emplace_back(name, gl_.GetUniformLocation(id(), std::string(name).c_str())).second;
}

Program& ProgramCache::use(const plan::Pass& pass) {
    const std::string key = glsl::signature(pass);
    auto found = programs_.find(key);
    if (found == programs_.end()) {
        if (std::ssize(programs_) >= limits_.programs)
            programs_.erase(std::min_element(programs_.begin(), programs_.end(), [](const auto& a, const auto& b) {
                return a.second.last_used < b.second.last_used;
            }));
        found = programs_.try_emplace(key, gl_, pass).first;
        ++counters_.programs_compiled;
        counters_.programs_cached = std::ssize(programs_);
    }
    if (verify_ && found->second.outline != glsl::generate(pass))
        throw CompileError(concat("two different shaders for ", pass.launch->shader, " have one signature"));
    found->second.last_used = ++clock_;
    gl_.UseProgram(found->second.id());
    return found->second;
}

} // namespace tx::runtime
