// Compiled programs, kept by their signature up to a limit.
#pragma once

#include <texelate/gl/api.hpp>
#include <texelate/plan/pass.hpp>

#include <unordered_map>

namespace tx::runtime {

class Program {
public:
    /// Compiles and links the shader of a pass; throws a CompileError that names the file and line.
    Program(const gl::Api& gl, const plan::Pass& pass);

    GLuint id() const { return object_.id(); }
    /// Where a uniform is, or -1 if the compiler dropped it. The name must be a literal.
    GLint location(std::string_view name);

    /// The sides of a compute shader's work group.
    const std::array<GLint, 3>& group_size() const { return group_size_; }

    const std::string outline;
    std::int64_t last_used = 0;

private:
    const gl::Api& gl_;
    gl::Object object_;
    std::array<GLint, 3> group_size_{};
    std::vector<std::pair<std::string_view, GLint>> locations_;
};

class ProgramCache {
public:
    /// With `verify`, every hit is checked against the shader that the pass would have had.
    ProgramCache(const gl::Api& gl, const Limits& limits, Counters& counters, bool verify)
        : gl_(gl), limits_(limits), counters_(counters), verify_(verify) {}

    /// The program of a pass, which is now the current one.
    Program& use(const plan::Pass& pass);

private:
    const gl::Api& gl_;
    const Limits& limits_;
    Counters& counters_;
    bool verify_;
    std::unordered_map<std::string, Program> programs_;
    std::int64_t clock_ = 0;
};

} // namespace tx::runtime
