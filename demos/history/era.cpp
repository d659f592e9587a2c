#include "history/era.hpp"

#include "support/files.hpp"
#include "support/gl.hpp"

#include <algorithm>
#include <chrono>

namespace demo::history {
namespace {

class CpuMachine : public Machine {
public:
    explicit CpuMachine(const Problem& problem) : problem_(problem) {}
    Answer run(Job job) override { return {on_cpu<float>(problem_, job), 0}; }

private:
    const Problem& problem_;
};

std::string first_missing(std::initializer_list<std::pair<bool, const char*>> needs) {
    for (const auto& [present, name] : needs)
        if (!present) return name;
    return "";
}

} // namespace

std::string Era::listing(Job job) const {
    if (folder.empty()) return "Plain loops in float32 on one thread: see demos/history/problem.cpp.";
    std::vector<std::string> names{job == Job::sum ? "sum" : "max"};
    if (job == Job::som) names = {"nearest", "weigh", "sum", "divide"};
    if (job == Job::som && folder == "compute") names = {"nearest", "update"};
    std::string text;
    for (const std::string& program : names)
        text +=
            source("history/" + folder + "/" + program + (folder == "nv" || folder == "arb" ? ".fp" : ".glsl")) + "\n";
    return text;
}

std::vector<Era> eras() {
    GLint profile = 0;
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    const std::pair compatible{(profile & GL_CONTEXT_CORE_PROFILE_BIT) == 0, "the compatibility profile"};
    // NV_fragment_program borrows the calls that load and bind programs from NV_vertex_program.
    const std::string nv = first_missing({{GLAD_GL_NV_fragment_program, "GL_NV_fragment_program"},
                                          {GLAD_GL_NV_float_buffer, "GL_NV_float_buffer"},
                                          {GLAD_GL_NV_vertex_program, "GL_NV_vertex_program"},
                                          compatible});
    const std::string arb = first_missing({{GLAD_GL_ARB_fragment_program, "GL_ARB_fragment_program"}, compatible});
    const auto drawing = [](Language language, GLenum format) {
        return [=](const Problem& problem) { return fragment_machine(problem, language, format); };
    };
    return {{"NV_fragment_program", "2002", 32, nv, "nv", drawing(Language::nv, GL_FLOAT_RGBA32_NV)},
            {"ARB_fragment_program", "2002", 32, arb, "arb", drawing(Language::arb, GL_RGBA32F)},
            {"GLSL fragment passes", "2003", 32, "", "glsl", drawing(Language::glsl, GL_RGBA32F)},
            {"Compute shaders", "2012", 32, GLAD_GL_VERSION_4_3 ? "" : "OpenGL 4.3", "compute", compute_machine},
            {"GLSL, 16-bit targets", "", 16, "", "glsl", drawing(Language::glsl, GL_RGBA16F)},
            {"GLSL, 8-bit targets", "", 8, "", "glsl", drawing(Language::glsl, GL_RGBA8)},
            {"CPU, one thread", "", 32, "", "",
             [](const Problem& problem) { return std::make_unique<CpuMachine>(problem); }}};
}

Measurement measure(Machine& machine, Job job, const std::vector<double>& exact, int repeats) {
    Measurement result;
    std::vector<double> times;
    for (int i = 0; i < std::max(repeats, 1); ++i) {
        glFinish(); // Earlier drawing is not this job's time.
        const auto start = std::chrono::steady_clock::now();
        result.answer = machine.run(job);
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    check_gl(std::string("in the ") + job_names[static_cast<int>(job)]);
    std::sort(times.begin(), times.end());
    result.milliseconds = times[times.size() / 2];
    result.error = relative_error(result.answer.values, exact);
    return result;
}

} // namespace demo::history
