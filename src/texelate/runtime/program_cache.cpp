#include <texelate/runtime/program_cache.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/path.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/quirks.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

namespace tx::runtime {
namespace {

/// A line that helps to spot a misspelt input of a kernel.
std::string passed_inputs(const kernel::Body* body) {
    if (!body) return {};
    std::string list;
    for (const kernel::Body::Input& input : body->inputs)
        list += concat(list.empty() ? "" : ", ", input.name, " (", input.dtype,
                       input.rank == 0 ? ")" : concat(", ", input.rank, input.rank == 1 ? " axis)" : " axes)"));
    return concat('\n', body->snippet->name, ": the inputs that were passed: ", list.empty() ? "none" : list);
}

/// Throws the log of a shader or a program unless the given status is good.
template <class Get, class Log>
void check_log(const gl::Api& gl, GLuint id, GLenum status, Get get, Log read_log, const plan::Shader& shader,
               const glsl::Source& source) {
    GLint good = GL_FALSE;
    get(id, status, &good);
    if (good) return;
    gl.expect_alive("the compiling of a shader");
    std::string log(8192, '\0');
    GLsizei length = 0;
    read_log(id, static_cast<GLsizei>(log.size()), &length, log.data());
    throw CompileError(source.locate(std::string_view(log.data(), length)) + passed_inputs(shader.form->body.get()));
}

/// Keeps a shader for other compilers to read, in a file that is named after its kernel and its text.
void save_shader(const std::filesystem::path& folder, const plan::Shader& shader, const std::string& text) {
    std::string kernel(shader.form->file.substr(0, shader.form->file.find('.')));
    std::ranges::replace(kernel, '/', '-');
    const auto path = folder / concat(kernel, '.', std::hash<std::string>{}(text), shader.compute ? ".comp" : ".frag");
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
        throw FileError(concat("TEXELATE_SHADER_DIR: cannot write ", detail::path_text(path)));
}

} // namespace

Program::Program(const gl::Api& gl, const plan::Shader& shader)
    : gl_(gl), shader_(shader), source_(std::in_place, glsl::generate(shader), gl.es_shaders && !shader.compute),
      object_(gl, gl::Kind::program) {
    const glsl::Source& source = *source_;
    auto add = [&](GLenum stage, std::string_view text) {
        const gl::Object part(gl, gl::Kind::shader, stage);
        const char* data = text.data();
        const auto length = static_cast<GLint>(text.size());
        gl.ShaderSource(part.id(), 1, &data, &length);
        gl.CompileShader(part.id());
        check_log(gl, part.id(), GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, shader, source);
        gl.AttachShader(id(), part.id());
    };
    if (!shader.compute)
        add(GL_VERTEX_SHADER, glsl::Source(glsl::shader_file("engine/cover.vert.glsl"), gl.es_shaders).text());
    add(shader.compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, source.text());
    gl.LinkProgram(id());
    if (source.has_users_lines() && !shader.form->body) use(); // So that the call itself reports any error in them.
}

bool Program::linking() const {
    if (!source_ || gl_.linking == gl::Linking::at_once) return false;
    GLint done = GL_FALSE;
    if (gl_.linking == gl::Linking::on_threads) gl_.GetProgramiv(id(), GL_COMPLETION_STATUS_KHR, &done);
    return !done;
}

void Program::use() {
    if (source_) {
        check_log(gl_, id(), GL_LINK_STATUS, gl_.GetProgramiv, gl_.GetProgramInfoLog, shader_, *source_);
        if (const char* folder = std::getenv("TEXELATE_SHADER_DIR"); folder && *folder)
            save_shader(folder, shader_, source_->text());
        if (shader_.doubles && gl::rounds_indexed_doubles(gl_, id()))
            throw CompileError(
                concat(shader_.form->name(), ": this driver would round an array of doubles to floats, ",
                       "as a variable indexes it; index it by constants, or keep unpackDouble2x32(x) in it"));
        if (shader_.compute) gl_.GetProgramiv(id(), GL_COMPUTE_WORK_GROUP_SIZE, group_size_.data());
        gl_.UseProgram(id());
        const bool samples = shader_.reader != plan::Shader::Reader::image_load;
        for (int unit = 0; samples && unit < std::ssize(shader_.samplers); ++unit)
            gl_.Uniform1i(gl_.GetUniformLocation(id(), concat("page", unit).c_str()), unit);
        source_.reset();
    }
    gl_.UseProgram(id());
}

Program::Uniform& Program::uniform(std::string_view name) {
    for (Uniform& known : uniforms_)
        if (known.name == name) return known;
    return uniforms_.emplace_back(Uniform{name, gl_.GetUniformLocation(id(), std::string(name).c_str())});
}

void Program::set(std::string_view name, GLuint word) {
    Uniform& own = uniform(name);
    if (std::exchange(own.word, word) != word) gl_.Uniform1ui(own.location, word);
}

Program& ProgramCache::get(const kernel::Shared<plan::Shader>& shader) {
    // A remembered plan comes with the same shaders again, and comparing two in full is slow beside a small pass.
    const auto met = met_.find(shader.get());
    const bool known = met != met_.end() && !met->second.first.expired();
    Program& program = known ? *met->second.second : find_or_compile(shader);
    program.last_used = ++clock_;
    return program;
}

Program& ProgramCache::find_or_compile(const kernel::Shared<plan::Shader>& shader) {
    auto found = programs_.find(shader);
    if (found == programs_.end()) {
        if (std::ssize(programs_) >= limits_.programs) {
            met_.clear();
            programs_.erase(std::min_element(programs_.begin(), programs_.end(), [](const auto& a, const auto& b) {
                return a.second.last_used < b.second.last_used;
            }));
        }
        found = programs_.try_emplace(shader, gl_, *shader).first;
        ++counters_.programs_compiled;
        counters_.programs_cached = std::ssize(programs_);
    }
    if (constexpr std::size_t most_met = 4096; met_.size() >= most_met) met_.clear();
    met_[shader.get()] = {shader, &found->second};
    return found->second;
}

} // namespace tx::runtime
