// The era of compute shaders, whose threads can share memory and write where they like.
#include "history/era.hpp"

#include "support/files.hpp"
#include "support/gl.hpp"

#include <deque>

namespace demo::history {
namespace {

class ComputeMachine : public Machine {
public:
    explicit ComputeMachine(const Problem& problem)
        : values_(problem.value_side, problem.value_side, GL_RGBA32F, problem.values.data()),
          samples_(problem.sample_side, problem.sample_side, GL_RGBA32F, problem.samples.data()),
          nodes_(map_side, map_side, GL_RGBA32F, problem.nodes.data()),
          winners_(problem.sample_side, problem.sample_side) {
        for (int side = problem.value_side; side > 1;) {
            side = (side + 63) / 64;
            levels_.emplace_back(side, side);
        }
    }

    Answer run(Job job) override {
        passes_ = 0;
        const Target* result = &values_;
        if (job == Job::som) {
            dispatch(nearest_, samples_.width() / 8, winners_, {&samples_, &nodes_});
            glUniform1f(update_.uniform("falloff"), falloff);
            result = dispatch(update_, map_side, moved_, {&samples_, &winners_});
        } else {
            for (const Target& level : levels_)
                result = dispatch(job == Job::sum ? sum_ : max_, level.width(), level, {result});
        }
        const std::vector<float> read = result->read();
        return {{read.begin(), read.end()}, passes_};
    }

private:
    static Program load(const std::string& name) {
        return Program(
            {std::pair<GLenum, std::string>{GL_COMPUTE_SHADER, source("history/compute/" + name + ".glsl")}});
    }

    const Target* dispatch(const Program& program, int groups, const Target& output,
                           std::initializer_list<const Target*> inputs) {
        program.use(inputs);
        glBindImageTexture(0, output.texture(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
        glDispatchCompute(groups, groups, 1);
        // Drawing orders itself, but after a dispatch the program must say who reads the result.
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
        ++passes_;
        return &output;
    }

    Program sum_ = load("sum"), max_ = load("max"), nearest_ = load("nearest"), update_ = load("update");
    Target values_, samples_, nodes_, winners_;
    Target moved_{map_side, map_side};
    std::deque<Target> levels_;
    int passes_ = 0;
};

} // namespace

std::unique_ptr<Machine> compute_machine(const Problem& problem) { return std::make_unique<ComputeMachine>(problem); }

} // namespace demo::history
