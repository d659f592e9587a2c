// The three eras that compute by drawing. They share one sequence of passes, and differ in how a pass is written.
#include "history/era.hpp"

#include "support/files.hpp"
#include "support/gl.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>

namespace demo::history {
namespace {

using Inputs = std::initializer_list<const Target*>;
using Args = std::array<float, 4>;

// A fragment program in one of the languages. Each takes textures and one vector, `args`.
class Kernel {
public:
    virtual ~Kernel() = default;
    virtual void run(const Target& output, Inputs inputs, const Args& args) const = 0;
};

class GlslKernel : public Kernel {
public:
    explicit GlslKernel(const std::string& name) : program_(source("history/glsl/" + name + ".glsl")) {}

    void run(const Target& output, Inputs inputs, const Args& args) const override {
        glUniform4fv(program_.uniform("args"), 1, args.data());
        program_.run(output, inputs);
    }

private:
    Program program_;
};

// Both assembly extensions report errors through the same two queries.
void check_loaded(const std::string& path, const std::string& text) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    GLint position = -1;
    glGetIntegerv(GL_PROGRAM_ERROR_POSITION_ARB, &position);
    const auto* message = reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB));
    const std::string before = text.substr(0, std::max(position, 0));
    throw std::runtime_error(format("demos/%s:%d: GL error 0x%x at byte %d: %s", path.c_str(),
                                    1 + static_cast<int>(std::count(before.begin(), before.end(), '\n')), error,
                                    position, message ? message : "no message"));
}

// A pass as it was drawn in 2002: a quad through the fixed vertex pipeline, with texture coordinates up to `extent`.
void draw_quad(GLenum mode, const Target& output, Inputs inputs, float extent) {
    int unit = 0;
    for (const Target* input : inputs) input->bind_as_input(unit++);
    output.bind();
    glUseProgram(0); // A GLSL program would take precedence.
    glEnable(mode);
    glBegin(GL_QUADS);
    for (const auto& [x, y] : {std::pair{0.f, 0.f}, {1.f, 0.f}, {1.f, 1.f}, {0.f, 1.f}}) {
        glTexCoord2f(x * extent, y * extent);
        glVertex2f(2 * x - 1, 2 * y - 1);
    }
    glEnd();
    glDisable(mode);
}

class NvKernel : public Kernel {
public:
    explicit NvKernel(const std::string& name) {
        const std::string path = "history/nv/" + name + ".fp", text = source(path);
        has_args_ = text.find("DECLARE args") != std::string::npos;
        glGenProgramsNV(1, &id_);
        glBindProgramNV(GL_FRAGMENT_PROGRAM_NV, id_);
        glLoadProgramNV(GL_FRAGMENT_PROGRAM_NV, id_, static_cast<GLsizei>(text.size()), bytes(text.c_str()));
        check_loaded(path, text);
    }
    ~NvKernel() override { glDeleteProgramsNV(1, &id_); }

    void run(const Target& output, Inputs inputs, const Args& args) const override {
        glBindProgramNV(GL_FRAGMENT_PROGRAM_NV, id_);
        if (has_args_) glProgramNamedParameter4fvNV(id_, 4, bytes("args"), args.data());
        draw_quad(GL_FRAGMENT_PROGRAM_NV, output, inputs, static_cast<float>(output.width()));
    }

private:
    static const GLubyte* bytes(const char* text) { return reinterpret_cast<const GLubyte*>(text); }

    GLuint id_ = 0;
    bool has_args_ = false;
};

class ArbKernel : public Kernel {
public:
    explicit ArbKernel(const std::string& name) {
        const std::string path = "history/arb/" + name + ".fp", text = source(path);
        glGenProgramsARB(1, &id_);
        glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, id_);
        glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()),
                           text.data());
        check_loaded(path, text);
    }
    ~ArbKernel() override { glDeleteProgramsARB(1, &id_); }

    void run(const Target& output, Inputs inputs, const Args& args) const override {
        glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, id_);
        glProgramLocalParameter4fvARB(GL_FRAGMENT_PROGRAM_ARB, 0, args.data());
        draw_quad(GL_FRAGMENT_PROGRAM_ARB, output, inputs, 1);
    }

private:
    GLuint id_ = 0;
};

std::unique_ptr<Kernel> load_kernel(Language language, const std::string& name) {
    if (language == Language::nv) return std::make_unique<NvKernel>(name);
    if (language == Language::arb) return std::make_unique<ArbKernel>(name);
    return std::make_unique<GlslKernel>(name);
}

class FragmentMachine : public Machine {
public:
    FragmentMachine(const Problem& problem, Language language, GLenum format) : language_(language), format_(format) {
        const int side = problem.sample_side;
        values_ = add(problem.value_side, problem.values.data());
        samples_ = add(side, problem.samples.data());
        nodes_ = add(map_side, problem.nodes.data());
        unmatched_ = add(side, std::vector<float>(problem.samples.size(), 1).data());
        winners_ = {add(side), add(side)};
        moved_ = add(map_side);
        for (int level = 1; level <= std::max(problem.value_side / 2, side * map_side); level *= 2)
            pyramid_.push_back(add(level));
        check_gl("making textures");
    }

    Answer run(Job job) override {
        passes_ = 0;
        glDisable(GL_DITHER); // It would add noise to the 8-bit targets.
        const Target* result = job == Job::som ? som_step() : fold(job == Job::sum ? *sum_ : *max_, values_, 1);
        const std::vector<float> read = result->read();
        Answer answer{{read.begin(), read.end()}, passes_};
        if (job == Job::sum)
            for (double& mean : answer.values) mean *= values_->width() * values_->height();
        return answer;
    }

private:
    const Target* add(int side, const float* rgba = nullptr) {
        // NV_float_buffer's formats exist only for rectangle textures.
        const GLenum kind = language_ == Language::nv ? GL_TEXTURE_RECTANGLE : GL_TEXTURE_2D;
        return &targets_.emplace_back(side, side, format_, rgba, kind);
    }

    const Target* level(int side) const {
        return *std::find_if(pyramid_.begin(), pyramid_.end(), [&](const Target* t) { return t->width() == side; });
    }

    const Target* pass(const Kernel& kernel, const Target* output, Inputs inputs, const Args& args = {}) {
        kernel.run(*output, inputs, args);
        ++passes_;
        return output;
    }

    const Target* fold(const Kernel& kernel, const Target* input, int final_side) {
        while (input->width() > final_side)
            input = pass(kernel, level(input->width() / 2), {input}, {0.5f / input->width()});
        return input;
    }

    const Target* find_winners() {
        if (language_ == Language::glsl) return pass(*nearest_, winners_[0], {samples_, nodes_});
        const Target* best = unmatched_;
        for (int k = 0; k < map_nodes; ++k) {
            const int row = k / map_side, col = k % map_side;
            const Args place{(col + 0.5f) / map_side, (row + 0.5f) / map_side};
            best = pass(*nearest_, winners_[k % 2], {samples_, nodes_, best}, place);
        }
        return best;
    }

    // A fragment cannot add its sample to a node of its choosing, so every node gathers from every sample.
    const Target* som_step() {
        const auto side = static_cast<float>(samples_->width());
        const Target* tiles = level(samples_->width() * map_side);
        pass(*weigh_, tiles, {samples_, find_winners()}, {1 / side, side, falloff});
        return pass(*divide_, moved_, {fold(*sum_, tiles, map_side)});
    }

    Language language_;
    GLenum format_;
    std::unique_ptr<Kernel> sum_ = load_kernel(language_, "sum"), max_ = load_kernel(language_, "max");
    std::unique_ptr<Kernel> nearest_ = load_kernel(language_, "nearest"), weigh_ = load_kernel(language_, "weigh");
    std::unique_ptr<Kernel> divide_ = load_kernel(language_, "divide");
    std::deque<Target> targets_;
    const Target *values_, *samples_, *nodes_, *unmatched_, *moved_;
    std::array<const Target*, 2> winners_{};
    std::vector<const Target*> pyramid_;
    int passes_ = 0;
};

} // namespace

std::unique_ptr<Machine> fragment_machine(const Problem& problem, Language language, unsigned format) {
    return std::make_unique<FragmentMachine>(problem, language, format);
}

} // namespace demo::history
