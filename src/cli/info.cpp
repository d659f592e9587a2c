// texelate info: the devices, and what a context on the chosen one can do.
#include "program.hpp"

#include <texelate/core/json.hpp>
#include <texelate/core/version.hpp>
#include <texelate/stream/tiles.hpp>

namespace tx::cli {
namespace {

struct NamedLimit {
    const char* name;
    std::int64_t value;
    const char* meaning;
};

std::vector<NamedLimit> named_limits(const Context& gpu) {
    const Limits& limits = gpu.limits();
    return {{"texture_side", limits.texture_side, "texels along the side of a page"},
            {"page_elements", limits.page_elements(), "elements in a page"},
            {"samplers", limits.samplers, "textures that one pass may read"},
            {"fused_operations", limits.fused_operations, "operations that one shader may fuse"},
            {"loop_iterations", limits.loop_iterations, "loop iterations in one invocation"},
            {"pass_work", limits.pass_work, "multiply-adds in one draw or dispatch"},
            {"large_work", limits.large_work, "multiply-adds from which a job is tuned for speed"},
            {"pool_bytes", limits.pool_bytes, "bytes of idle textures kept for reuse"},
            {"programs", limits.programs, "compiled programs kept for reuse"},
            {"registers", limits.registers, "floats that one invocation keeps in registers"},
            {"shared_bytes", limits.shared_bytes, "bytes of shared memory in one work group"},
            {"memory_budget", stream::memory_budget(gpu), "bytes of textures before data is streamed"}};
}

void print_info_json(const Context& gpu, const std::vector<DeviceInfo>& all, bool float64) {
    detail::Json listed = detail::Json::array(), limits;
    for (const DeviceInfo& device : all)
        listed.push_back({{"index", device.index},
                          {"vendor", device.vendor},
                          {"renderer", device.renderer},
                          {"opengl", device.version},
                          {"compute", device.compute},
                          {"software", device.software},
                          {"memory_bytes", device.memory_bytes}});
    for (const NamedLimit& limit : named_limits(gpu)) limits[limit.name] = limit.value;
    print(detail::json_text({{"version", version()},
                             {"devices", listed},
                             {"device", gpu.device().index},
                             {"renderer", gpu.device().renderer},
                             {"opengl", gpu.device().version},
                             {"backend", to_text(gpu.backend())},
                             {"float64", float64},
                             {"limits", limits}}));
}

void print_info(const Context& gpu, const std::vector<DeviceInfo>& all, bool float64) {
    print(concat("texelate ", version(), "\n\nDevices (* is in use):"));
    for (const DeviceInfo& device : all) {
        print(concat(device.index == gpu.device().index ? "* " : "  ", device.index, "  ", device.renderer));
        print(concat("     ", device.vendor, ", OpenGL ", device.version, device.software ? ", runs on the CPU" : "",
                     device.memory_bytes > 0 ? ", " + bytes_text(static_cast<double>(device.memory_bytes)) : "",
                     device.compute ? ", fragment and compute" : ", fragment only"));
    }
    print(concat("\nBack end: ", gpu.backend(),
                 "\nfloat64: ", float64 ? "available" : "unavailable; 'texelate check' says why", "\n\nLimits:"));
    for (const NamedLimit& limit : named_limits(gpu)) {
        const std::string name = limit.name, value = std::to_string(limit.value);
        print(concat("  ", name, std::string(36 - name.size() - value.size(), ' '), value, "  ", limit.meaning));
    }
}

/// Whether ordinary use, with the engine's tests of the driver, can have float64.
bool offers_float64(const ContextOptions& options) {
    try {
        return Context::headless(options).has_float64();
    } catch (const Error&) {
        return false; // The driver is still described.
    }
}

} // namespace

void add_info_command(Command& program) {
    const auto common = std::make_shared<Common>();
    Command& info = add_command(program, "info", "List the devices, and show the back end and limits in use",
                                {"texelate info", "texelate info --device 0 --backend compute --json"});
    add_common_flags(info, *common, /*memory_limit=*/true);
    info.callback([common] {
        const bool float64 = offers_float64(common->context);
        common->context.self_test = false; // A faulty driver's details are wanted most of all.
        const Context gpu = Context::headless(common->context);
        (common->json ? print_info_json : print_info)(gpu, devices(), float64);
    });
}

} // namespace tx::cli
