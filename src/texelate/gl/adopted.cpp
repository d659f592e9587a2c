// Working inside the host application's context.
#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>
#include <texelate/gl/state_guard.hpp>

#include <array>
#include <random>
#include <thread>

namespace tx::gl {
namespace {

class AdoptedPlatform final : public Platform {
public:
    explicit AdoptedPlatform(const std::function<void*(const char*)>& load) {
        Api& gl = api_.emplace(load);
        gl.owned = false;
        // OpenGL itself cannot say which context is current, so we leave a mark in ours and look for it. The mark is
        // a vertex array, because contexts that share textures and shaders do not share those.
        std::random_device random;
        mark_ = Object(gl, Kind::vertex_array);
        with_mark([&] {
            for (GLuint i = 0; i < secret_.size(); ++i) {
                secret_[i] = static_cast<GLint>(random() >> 8 | 1); // Emscripten reads it back through a float.
                gl.VertexAttribDivisor(i, secret_[i]);
            }
        });
    }

    ~AdoptedPlatform() override { api_->abandoned = api_->abandoned || !drivers_alive() || !is_current(); }

    void enter() override {
        if (std::this_thread::get_id() != thread_)
            throw ContextError("an adopted context can be used only on the thread that adopted it");
        if (!is_current()) throw ContextError("the adopted OpenGL context is not current on this thread");
        api_->clear_errors(); // The host's own must not be taken for ours.
        if (!api_->webgl_only && renders_conditionally())
            throw ContextError("the host has conditional rendering on, which OpenGL offers no way to suspend; "
                               "call glEndConditionalRender first");
        guard_.emplace(*api_);
    }

    void leave() noexcept override { guard_.reset(); }

private:
    template <class Use> void with_mark(const Use& use) const {
        const GLint host = api_->integer(GL_VERTEX_ARRAY_BINDING);
        api_->BindVertexArray(mark_.id());
        use();
        api_->BindVertexArray(host);
    }

    bool is_current() const {
        if (std::this_thread::get_id() != thread_ || !api_->IsVertexArray(mark_.id())) return false;
        std::array<GLint, 2> found{};
        with_mark([&] {
            for (GLuint i = 0; i < found.size(); ++i)
                api_->GetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &found[i]);
        });
        return found == secret_;
    }

    /// There is no query for this state, but starting a second conditional render is an error.
    bool renders_conditionally() {
        const Api& gl = *api_;
        if (probe_.id() == 0) {
            // The probe must have run once, which it cannot while the host counts samples.
            if (counts_samples(gl)) return false;
            probe_ = Object(gl, Kind::query);
            gl.BeginQuery(GL_SAMPLES_PASSED, probe_.id());
            gl.EndQuery(GL_SAMPLES_PASSED);
        }
        gl.BeginConditionalRender(probe_.id(), GL_QUERY_NO_WAIT);
        if (gl.GetError() == GL_INVALID_OPERATION) return true;
        gl.EndConditionalRender();
        return false;
    }

    std::thread::id thread_ = std::this_thread::get_id();
    std::array<GLint, 2> secret_{};
    Object mark_;
    Object probe_;
    std::optional<StateGuard> guard_;
};

} // namespace

std::unique_ptr<Platform> adopt_current(const std::function<void*(const char*)>& load) {
    check_process();
    auto platform = std::make_unique<AdoptedPlatform>(load);
    watch_process();
    return platform;
}

} // namespace tx::gl
