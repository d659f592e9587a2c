#include <texelate/gl/quirks.hpp>

#include <texelate/core/memory.hpp>
#include <texelate/gl/state_guard.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>

namespace tx::gl {
namespace {

constexpr std::string_view nvidia = "NVIDIA Corporation";

bool named(const DeviceInfo& device, std::initializer_list<std::string_view> names) {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return device.renderer.find(name) != std::string::npos; });
}

/// These data-centre chips run vertex and fragment shaders on only a few of their cores. They drive no display either,
/// so no watchdog cuts a long pass short.
bool has_cut_down_graphics(const DeviceInfo& device) { return named(device, {"H100", "H200"}); }

/// Itself, and not beneath another driver.
bool is_llvmpipe(const DeviceInfo& device) { return device.renderer.starts_with("llvmpipe"); }

bool is_intel(const DeviceInfo& device) { return named(device, {"Intel"}); }

} // namespace

// The binary holds the program's assembly as text.
bool rounds_indexed_doubles(const Api& gl, GLuint program) {
    if (reinterpret_cast<const char*>(gl.GetString(GL_VENDOR)) != nvidia) return false;
    GLint length = 0;
    GLenum format = 0;
    gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    std::string binary(length, '\0');
    gl.GetProgramBinary(program, length, nullptr, &format, binary.data());
    return binary.find("F64 lmem") != std::string::npos || binary.find("F64.PREC lmem") != std::string::npos;
}

// Zink compiles a variant of a shader for each value of the uniforms that steer its loops. After a change of program,
// Mesa 25.0 can then dispatch the variant for other values. It does this by default only over a software Vulkan driver.
bool mixes_up_compute_shaders(const DeviceInfo& device) {
    const char* const setting = std::getenv("ZINK_INLINE_UNIFORMS");
    const bool off =
        setting ? setting == std::string_view("0") || setting == std::string_view("false") : !device.software;
    return named(device, {"zink"}) && !off;
}

DeviceInfo describe_device(const Api& gl) {
    auto text = [&](GLenum name) { return std::string(reinterpret_cast<const char*>(gl.GetString(name))); };
    DeviceInfo device{0, text(GL_VENDOR), text(GL_RENDERER), text(GL_VERSION), gl.VERSION_4_3 != 0};
    device.software = named(device, {"llvmpipe", "softpipe", "SwiftShader", "Software Renderer", "Basic Render"});
    device.compute = device.compute && !mixes_up_compute_shaders(device);
    device.es_shaders = gl.es_shaders;
    GLint kilobytes[4] = {};
    if (gl.NVX_gpu_memory_info) {
        gl.GetIntegerv(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX, kilobytes);
    } else if (gl.ATI_meminfo) {
        gl.GetIntegerv(GL_TEXTURE_FREE_MEMORY_ATI, kilobytes);
    }
    device.memory_bytes = device.software ? 0 : std::int64_t{kilobytes[0]} * 1024;
    return device;
}

// In Mesa 25.0, Zink's queue goes wrong in three ways. It takes a texture for idle while its commands still wait, and
// then writes to it at once. The first dispatch into a texture moves it, while the next call makes a view of it. And
// thousands of draws with no wait can leave its thread in an endless loop.
bool races_with_its_queue(const DeviceInfo& device) { return named(device, {"zink"}); }

Backend preferred_backend(const DeviceInfo& device) {
    return device.compute && has_cut_down_graphics(device) ? Backend::compute : Backend::fragment;
}

// It may also lie beneath Zink or a virtual machine's driver, and they name it.
bool caps_loops(const DeviceInfo& device) { return named(device, {"llvmpipe", "LLVMPIPE"}); }

bool compiles_for_heights(const DeviceInfo& device) { return named(device, {"llvmpipe"}); }

// llvmpipe samples a float texture by calling a function, and saves its registers round each call. A load is inlined,
// and so takes half the time. A host's image units would have to be restored.
bool prefers_images(const Api& gl, const DeviceInfo& device) {
    return is_llvmpipe(device) && gl.VERSION_4_2 && gl.owned && !gl.es_shaders &&
           gl.integer(GL_MAX_FRAGMENT_IMAGE_UNIFORMS) >= texture_units;
}

bool splits_clipped_triangles(const DeviceInfo& device) { return is_llvmpipe(device); }

bool delivers_unfenced(const DeviceInfo& device) { return device.vendor == nvidia || is_llvmpipe(device); }

// NVIDIA's driver 580 crashes if two contexts start its threads at once. A software renderer compiles as it draws.
std::shared_ptr<void> start_compiler_threads(const Api& gl, const DeviceInfo& device) {
    static std::atomic<bool> taken = false;
    if (!gl.KHR_parallel_shader_compile || device.software || taken.exchange(true)) return nullptr;
    gl.MaxShaderCompilerThreadsKHR(UINT32_MAX);
    return {&taken, [](std::atomic<bool>* flag) { *flag = false; }};
}

// Drivers move textures to the host when their own memory is full.
std::int64_t texture_capacity(const DeviceInfo& device) { return device.memory_bytes + detail::host_memory_bytes(); }

Limits device_limits(const Api& gl, const DeviceInfo& device, Limits wanted) {
    // Pages stop at 1 GiB, because llvmpipe cannot make a texture of 1.5 GiB.
    const int side = std::clamp(wanted.texture_side, 8, std::min(gl.integer(GL_MAX_TEXTURE_SIZE), 8192));
    wanted.texture_side = static_cast<int>(std::bit_floor(static_cast<unsigned>(side)));
    wanted.samplers = std::clamp(wanted.samplers, 10, texture_units);
    wanted.fused_operations = std::max(wanted.fused_operations, 8);
    wanted.programs = std::max(wanted.programs, 1);
    wanted.loop_iterations =
        std::clamp<std::int64_t>(wanted.loop_iterations, 20'000, caps_loops(device) ? 60'000 : 1 << 24);
    // Desktop drivers reset a GPU that spends about 2 s on one draw, and Intel's for Linux after 0.64 s. At
    // 100 GFLOP/s, these budgets take 0.7 s and 0.17 s.
    const bool watchdog = !has_cut_down_graphics(device) && !device.software;
    const int work_bits = is_intel(device) ? 33 : watchdog ? 35 : 42;
    wanted.pass_work = std::clamp<std::int64_t>(wanted.pass_work, 1, std::int64_t{1} << work_bits);
    if (is_intel(device)) wanted.registers = std::min(wanted.registers, 128);
    const int shared = device.compute ? gl.integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) : 0;
    wanted.shared_bytes = std::max(std::min(wanted.shared_bytes, shared), 32 << 10);
    const std::int64_t spare = device.memory_bytes > 0 ? device.memory_bytes / 4 : detail::host_memory_bytes() / 16;
    wanted.pool_bytes = std::min(wanted.pool_bytes, spare);
    return wanted;
}

} // namespace tx::gl
