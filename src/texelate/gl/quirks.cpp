#include <texelate/gl/quirks.hpp>

#include <texelate/gl/state_guard.hpp>

#include <algorithm>
#include <bit>

namespace tx::gl {
namespace {

bool named(const DeviceInfo& device, std::initializer_list<std::string_view> names) {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return device.renderer.find(name) != std::string::npos; });
}

/// These data-centre chips run vertex and fragment shaders on only a few of their cores. They drive no display either,
/// so no watchdog cuts a long pass short.
bool has_cut_down_graphics(const DeviceInfo& device) { return named(device, {"H100", "H200"}); }

} // namespace

DeviceInfo describe_device(const Api& gl) {
    auto text = [&](GLenum name) { return std::string(reinterpret_cast<const char*>(gl.GetString(name))); };
    DeviceInfo device{0, text(GL_VENDOR), text(GL_RENDERER), text(GL_VERSION), gl.VERSION_4_3 != 0};
    device.software = named(device, {"llvmpipe", "softpipe", "SwiftShader", "Software Renderer", "Basic Render"});
    GLint kilobytes[4] = {};
    if (gl.NVX_gpu_memory_info) {
        gl.GetIntegerv(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, kilobytes);
    } else if (gl.ATI_meminfo) {
        gl.GetIntegerv(GL_TEXTURE_FREE_MEMORY_ATI, kilobytes);
    }
    device.memory_bytes = device.software ? 0 : std::int64_t{kilobytes[0]} * 1024;
    return device;
}

Backend preferred_backend(const DeviceInfo& device) {
    return device.compute && has_cut_down_graphics(device) ? Backend::compute : Backend::fragment;
}

Limits device_limits(const Api& gl, const DeviceInfo& device, Limits wanted) {
    // Pages stop at 1 GiB, because llvmpipe cannot make a texture of 1.5 GiB.
    const int side = std::clamp(wanted.texture_side, 8, std::min(gl.integer(GL_MAX_TEXTURE_SIZE), 8192));
    wanted.texture_side = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
    wanted.samplers = std::clamp(wanted.samplers, 10, texture_units);
    wanted.fused_operations = std::max(wanted.fused_operations, 8);
    wanted.programs = std::max(wanted.programs, 1);
    // llvmpipe ends all of an invocation's loops after 65,535 iterations together, and reports no error.
    wanted.loop_iterations =
        std::clamp<std::int64_t>(wanted.loop_iterations, 20'000, named(device, {"llvmpipe"}) ? 60'000 : 1 << 24);
    // Desktop drivers reset a GPU that spends about 2 s on one draw. This much takes 0.7 s at 100 GFLOP/s.
    const bool watchdog = !has_cut_down_graphics(device) && !device.software;
    wanted.pass_work = std::clamp<std::int64_t>(wanted.pass_work, 1, std::int64_t{1} << (watchdog ? 35 : 42));
    const std::int64_t spare = device.memory_bytes > 0 ? device.memory_bytes / 4 : std::int64_t{1} << 30;
    wanted.pool_bytes = std::min(wanted.pool_bytes, spare);
    return wanted;
}

} // namespace tx::gl
