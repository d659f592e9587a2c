// Compiled programs, kept up to a limit.
#pragma once

#include <texelate/compile/glsl/source.hpp>
#include <texelate/gl/api.hpp>

#include <unordered_map>

namespace tx::runtime {

class Program {
public:
    /// Compiles a shader and starts to link it; throws a CompileError that names the file and line.
    Program(const gl::Api& gl, const plan::Shader& shader);

    /// Whether the driver is still at work on it, on a thread of its own.
    bool linking() const;
    /// Makes it the current program. That waits for the link, and throws a CompileError if it failed.
    void use();

    GLuint id() const { return object_.id(); }
    /// Where a uniform is, or -1 if the compiler dropped it. The name must be a literal.
    GLint location(std::string_view name) { return uniform(name).location; }
    /// Sets a uint or a bool of the current program, unless it has that value.
    void set(std::string_view name, GLuint word);

    /// The sides of a compute shader's work group.
    const std::array<GLint, 3>& group_size() const { return group_size_; }

    std::int64_t last_used = 0;
    /// The launch whose uniforms it has.
    std::weak_ptr<const kernel::Launch> last_launch;

private:
    struct Uniform {
        std::string_view name;
        GLint location;
        std::optional<GLuint> word{};
    };
    Uniform& uniform(std::string_view name);

    const gl::Api& gl_;
    const plan::Shader& shader_;
    /// Kept until the link is known to be good.
    std::optional<glsl::Source> source_;
    gl::Object object_;
    std::array<GLint, 3> group_size_{};
    std::vector<Uniform> uniforms_;
};

class ProgramCache {
public:
    ProgramCache(const gl::Api& gl, const Limits& limits, Counters& counters)
        : gl_(gl), limits_(limits), counters_(counters) {}

    /// The program of a shader. It lasts until the next call.
    Program& get(const kernel::Shared<plan::Shader>& shader);

private:
    struct Hash {
        std::size_t operator()(const kernel::Shared<plan::Shader>& shader) const { return shader->hash; }
    };

    Program& find_or_compile(const kernel::Shared<plan::Shader>& shader);

    const gl::Api& gl_;
    const Limits& limits_;
    Counters& counters_;
    std::unordered_map<kernel::Shared<plan::Shader>, Program, Hash> programs_;
    std::int64_t clock_ = 0;
    /// The programs of the shaders that have come before, by their addresses.
    std::unordered_map<const plan::Shader*, std::pair<std::weak_ptr<const plan::Shader>, Program*>> met_;
};

} // namespace tx::runtime
