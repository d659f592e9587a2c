// Compiled programs, kept up to a limit.
#pragma once

#include <texelate/compile/pass.hpp>
#include <texelate/gl/api.hpp>

#include <unordered_map>

namespace tx::runtime {

class Program {
public:
    /// Compiles and links a shader; throws a CompileError that names the file and line.
    Program(const gl::Api& gl, const plan::Shader& shader);

    GLuint id() const { return object_.id(); }
    /// Where a uniform is, or -1 if the compiler dropped it. The name must be a literal.
    GLint location(std::string_view name);

    /// The sides of a compute shader's work group.
    const std::array<GLint, 3>& group_size() const { return group_size_; }

    std::int64_t last_used = 0;

private:
    const gl::Api& gl_;
    gl::Object object_;
    std::array<GLint, 3> group_size_{};
    std::vector<std::pair<std::string_view, GLint>> locations_;
};

class ProgramCache {
public:
    ProgramCache(const gl::Api& gl, const Limits& limits, Counters& counters)
        : gl_(gl), limits_(limits), counters_(counters) {}

    /// The program of a shader, which is now the current one.
    Program& use(const kernel::Shared<plan::Shader>& shader);

private:
    struct Hash {
        std::size_t operator()(const kernel::Shared<plan::Shader>& shader) const { return shader->hash; }
    };

    const gl::Api& gl_;
    const Limits& limits_;
    Counters& counters_;
    std::unordered_map<kernel::Shared<plan::Shader>, Program, Hash> programs_;
    std::int64_t clock_ = 0;
};

} // namespace tx::runtime
