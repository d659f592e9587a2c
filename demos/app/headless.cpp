#include "app/screen.hpp"

#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <imgui.h>

namespace demo {
namespace {

class HeadlessScreen : public Screen {
public:
    HeadlessScreen(int width, int height) : target_(width, height, GL_RGBA8) {}

    tx::Context::Loader loader() const override { return OffscreenContext::load; }
    bool has_window() const override { return false; }
    float scale() const override { return 1; }
    Events poll(bool) override {
        ImGui::GetIO().DisplaySize = {static_cast<float>(target_.width()), static_cast<float>(target_.height())};
        ImGui::GetIO().DeltaTime = 1.f / 30;
        return {};
    }
    void bind() override { target_.bind(); }
    void present() override { glFinish(); }

private:
    OffscreenContext context_;
    Target target_;
};

} // namespace

std::unique_ptr<Screen> open_headless(int width, int height) { return std::make_unique<HeadlessScreen>(width, height); }

} // namespace demo
