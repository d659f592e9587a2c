// What a device is and what it can do, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tx {

/// How passes run. `automatic` is fragment, except on devices with a cut-down graphics pipeline.
enum class Backend { automatic, fragment, compute };

/// "auto", "fragment" or "compute".
std::string to_text(Backend backend);

/// The back end with the given name; throws an ArgumentError for any other name.
Backend parse_backend(std::string_view name);

/// Every limit that shapes a plan. A context uses the lesser of each value here and its device's own.
struct Limits {
    /// The side of a page in texels, rounded down to a power of two, and at least 8. A full page at 8192 is 1 GiB.
    int texture_side = 8192;
    /// Textures that one pass may read, and at least 10.
    int samplers = 16;
    /// Operations that one shader may fuse.
    int fused_operations = 64;
    /// Loop iterations in one invocation, and at least 20,000; llvmpipe silently stops looping after 65,535.
    std::int64_t loop_iterations = 1 << 24;
    /// Multiply-adds in one draw or dispatch, which keeps it far below a desktop driver's watchdog.
    std::int64_t pass_work = std::int64_t{1} << 42;
    /// Multiply-adds from which a product or a search takes ways that are quicker, but cost more to compile or set up.
    std::int64_t large_work = std::int64_t{1} << 32;
    /// Bytes of idle textures kept for reuse.
    std::int64_t pool_bytes = std::int64_t{4} << 30;
    /// Compiled programs kept for reuse.
    int programs = 512;
    /// Bytes of textures, idle ones included, beyond which allocation throws an OutOfMemoryError.
    std::int64_t memory_bytes = INT64_MAX;
    /// Floats that one invocation can keep in registers. Below 256, the nearest-vector search takes smaller blocks.
    int registers = 256;
    /// Bytes of shared memory for one work group of the compute back end, and at least the 32 KiB that OpenGL promises.
    int shared_bytes = 48 << 10;

    bool operator==(const Limits&) const = default;

    /// The elements in a full page.
    std::int64_t page_elements() const { return std::int64_t{4} * texture_side * texture_side; }
};

/// One GPU, or a software renderer.
struct DeviceInfo {
    /// The number that selects it.
    int index = 0;
    std::string vendor;
    std::string renderer;
    /// The driver's OpenGL version string.
    std::string version;
    /// Whether the compute back end runs on it.
    bool compute = false;
    /// Whether its shaders run on the CPU.
    bool software = false;
    /// Its memory in bytes, or 0 where the driver does not say.
    std::int64_t memory_bytes = 0;
    /// Whether its fragment shaders are in GLSL ES 3.00, as in a browser. That has no doubles.
    bool es_shaders = false;
};

/// What a context has done so far, and what it holds now.
struct Counters {
    std::int64_t passes = 0;
    /// Draws and dispatches: a long pass takes several.
    std::int64_t draws = 0;
    std::int64_t programs_compiled = 0;
    std::int64_t programs_cached = 0;
    std::int64_t textures_created = 0;
    /// Textures that exist now, idle ones included.
    std::int64_t textures = 0;
    /// The bytes of those textures, the most that they ever held, and the idle part.
    std::int64_t texture_bytes = 0;
    std::int64_t peak_texture_bytes = 0;
    std::int64_t pooled_bytes = 0;
    /// The sizes of the pages that passes read, and that they wrote.
    std::int64_t bytes_read = 0;
    std::int64_t bytes_written = 0;
    std::int64_t bytes_uploaded = 0;
    std::int64_t bytes_downloaded = 0;
    /// Graphs that had to be planned, as their plans were not remembered.
    std::int64_t plans = 0;
};

} // namespace tx
