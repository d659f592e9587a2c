// Working inside the host application's context.
#include <texelate/gl/platform.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/state_guard.hpp>

#include <chrono>
#include <thread>

namespace tx::gl {
namespace {

class AdoptedPlatform final : public Platform {
public:
    explicit AdoptedPlatform(const std::function<void*(const char*)>& load) {
        const Api& gl = api_.emplace(load);
        // OpenGL itself cannot say which context is current, so we leave a mark in ours and look for it.
        mark_text_ = concat("// ", reinterpret_cast<std::uintptr_t>(this), ' ',
                            std::chrono::steady_clock::now().time_since_epoch().count());
        mark_ = Object(gl, Kind::shader, GL_VERTEX_SHADER);
        const char* text = mark_text_.c_str();
        gl.ShaderSource(mark_.id(), 1, &text, nullptr);
    }

    ~AdoptedPlatform() override { api_->abandoned = api_->abandoned || !drivers_alive() || !is_current(); }

    void enter() override {
        if (std::this_thread::get_id() != thread_)
            throw ContextError("an adopted context can be used only on the thread that adopted it");
        if (!is_current()) throw ContextError("the adopted OpenGL context is not current on this thread");
        if (renders_conditionally())
            throw ContextError("the host has conditional rendering on, which OpenGL offers no way to suspend; "
                               "call glEndConditionalRender first");
        guard_.emplace(*api_);
    }

    void leave() noexcept override { guard_.reset(); }
    bool owned() const override { return false; }

private:
    bool is_current() const {
        if (std::this_thread::get_id() != thread_ || !api_->IsShader(mark_.id())) return false;
        std::string text(mark_text_.size(), ' ');
        api_->GetShaderSource(mark_.id(), static_cast<GLsizei>(text.size()) + 1, nullptr, text.data());
        return text == mark_text_;
    }

    /// There is no query for this state, but starting a second conditional render is an error.
    bool renders_conditionally() {
        const Api& gl = *api_;
        if (probe_.id() == 0) {
            // The probe must have run once, which it cannot while the host counts samples.
            GLint counting = 0;
            for (GLenum target : {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED})
                if (!counting) gl.GetQueryiv(target, GL_CURRENT_QUERY, &counting);
            if (counting) return false;
            probe_ = Object(gl, Kind::query);
            gl.BeginQuery(GL_SAMPLES_PASSED, probe_.id());
            gl.EndQuery(GL_SAMPLES_PASSED);
        }
        gl.clear_errors();
        gl.BeginConditionalRender(probe_.id(), GL_QUERY_NO_WAIT);
        if (gl.GetError() == GL_INVALID_OPERATION) return true;
        gl.EndConditionalRender();
        return false;
    }

    std::thread::id thread_ = std::this_thread::get_id();
    std::string mark_text_;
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
