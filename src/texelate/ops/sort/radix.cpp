// The compute back end's sort into the default order: by digits, the least significant first. A row that fits in shared
// memory takes one pass in all, and a longer one three for each byte of its keys.
#include <texelate/ops/sort/internal.hpp>

#include <bit>

namespace tx::plan {
namespace {

constexpr std::int64_t thread_keys = 16;
constexpr std::int64_t byte_values = 256;
/// The threads of a work group, unless a row needs more.
constexpr std::int64_t usual_threads = 256;

/// A thread takes a little over 18 words of shared memory.
std::int64_t most_threads(const Target& target) { return target.limits.shared_bytes >= 40 << 10 ? 512 : 384; }

/// How elements become codes: see shaders/sort/radix_keys.glsl.
struct Coding {
    std::int64_t mirror;
    std::int64_t least;
    std::int64_t last_code;

    int bits() const { return std::max(static_cast<int>(std::bit_width(static_cast<std::uint32_t>(last_code))), 1); }
};

Coding coding_for(DType dtype, const std::optional<Range>& keys) {
    if (dtype == DType::float32) return {INT32_MAX, 0x807fffff, 0xff000001}; // From -inf to inf.
    if (dtype == DType::boolean) return {0, 0, 1};
    if (keys) return {0, keys->first, std::clamp<std::int64_t>(keys->count - 1, 0, UINT32_MAX)};
    const std::int64_t count = std::int64_t{1} << 8 * traits(dtype).bytes;
    return {0, detail::is_signed(dtype) ? -count / 2 : 0, count - 1};
}

struct RadixSort {
    const Target& target;
    DType dtype;
    std::int64_t length;
    std::int64_t first_origin;
    const detail::SortOptions& options;
    Coding coding = coding_for(dtype, options.keys);

    bool fits_group() const { return length <= thread_keys * most_threads(target); }

    /// How far apart rows lie until they are sorted.
    std::int64_t stride() const { return round_up(length, fits_group() ? 4 : thread_keys); }

    LaunchBuilder coded_kernel(std::string_view shader, std::int64_t size, const Coding& how) const {
        LaunchBuilder kernel(shader, size);
        kernel.uniform("mirror", how.mirror).uniform("least", how.least).uniform("last_code", how.last_code);
        return kernel.uniform("row_length", length).uniform("row_stride", stride());
    }

    /// A kernel that starts from shaders/sort/radix_load.glsl, where x is the array or else a picture of codes.
    LaunchBuilder digit_kernel(std::string_view shader, std::int64_t size, const NodePtr& x, bool strips,
                               std::int64_t threads, std::int64_t groups) const {
        LaunchBuilder kernel = coded_kernel(shader, size, coding);
        kernel.stored("items", x, strips ? Access::picture : Access::texels).define("FROM_STRIPS", strips);
        kernel.define(x->dtype == DType::float32 ? "TO_BITS floatBitsToUint" : "TO_BITS");
        kernel.launch.groups = groups;
        kernel.launch.work = 256 * x->size;
        return kernel.uniform("reverse", options.descending ? UINT32_MAX : 0).define(concat("THREADS ", threads));
    }

    static LaunchBuilder& decoding(LaunchBuilder& kernel, DType type) {
        return kernel.typed(type).outputs({type}).define(type == DType::float32 ? "FROM_BITS uintBitsToFloat"
                                                                                : "FROM_BITS");
    }

    Nodes short_rows(const NodePtr& x) const {
        const std::int64_t rows = x->size / length, team = ceil_div(length, thread_keys);
        const std::int64_t threads = team > usual_threads ? most_threads(target) : usual_threads;
        LaunchBuilder kernel = digit_kernel("sort/radix_rows.comp.glsl", rows > 1 ? rows * stride() : length, x, false,
                                            threads, ceil_div(rows, threads / team));
        kernel.uniform("rows", rows).uniform("code_bits", coding.bits()).uniform("first_origin", first_origin);
        decoding(kernel, dtype).launch.work *= 4;
        if (options.indices) kernel.define("ORIGINS").launch.outputs.push_back(DType::int32);
        Nodes sorted = kernel.build();
        for (NodePtr& part : sorted) part = block(target, part, stride(), {0, rows}, {0, length});
        return sorted;
    }

    static NodePtr running_totals(const NodePtr& counts, std::int64_t rows, std::int64_t row_tiles) {
        constexpr std::int64_t threads = 512;
        const auto runs = static_cast<std::uint64_t>(std::min(ceil_div(row_tiles, 4), threads));
        const auto team = static_cast<std::int64_t>(std::bit_ceil(runs));
        LaunchBuilder kernel("sort/radix_totals.comp.glsl", counts->size);
        kernel.stored("counts", counts, Access::texels).outputs({DType::uint32});
        kernel.launch.groups = ceil_div(rows * byte_values / 4 * team, threads);
        return kernel.uniform("rows", rows).uniform("tiles", row_tiles).uniform("team", team).build()[0];
    }

    Nodes long_rows(const NodePtr& x) const {
        const std::int64_t rows = x->size / length, row_tiles = ceil_div(length, thread_keys * usual_threads);
        const std::int64_t groups = rows * row_tiles;
        const auto height_bits = std::bit_width(static_cast<std::uint64_t>(rows * stride())) / 2;
        const std::int64_t width = round_up(ceil_div(rows * stride(), std::int64_t{1} << height_bits), 4);

        Nodes moved{x};
        for (int shift = 0; shift < coding.bits(); shift += 8) {
            const auto step = [&](std::string_view shader, std::int64_t size) {
                LaunchBuilder kernel = digit_kernel(shader, size, moved[0], shift > 0, usual_threads, groups);
                return kernel.uniform("tiles", row_tiles).uniform("shift", shift).uniform("height_bits", height_bits);
            };
            const Nodes counts =
                step("sort/radix_count.comp.glsl", groups * byte_values).outputs({DType::uint32}).build();
            LaunchBuilder scatter = step("sort/radix_scatter.comp.glsl", width << height_bits);
            scatter.stored("totals", running_totals(counts[0], rows, row_tiles), Access::elements);
            if (moved.size() > 1) scatter.stored("earlier_origins", moved[1], Access::picture);
            scatter.define("ORIGINS", options.indices).uniform("first_origin", first_origin);
            scatter.launch.pictures = true;
            scatter.launch.width = width;
            moved = scatter.outputs(std::vector(options.indices ? 2 : 1, DType::uint32)).build();
        }

        const std::int64_t across = target.width(x->size);
        for (std::size_t i = 0; i < moved.size(); ++i) {
            LaunchBuilder result = coded_kernel("sort/radix_result.comp.glsl", x->size, i == 0 ? coding : Coding{});
            result.stored("items", moved[i], Access::picture).axis("columns", length).uniform("last", x->size - 1);
            result.launch.groups = ceil_div(across, 16) * ceil_div(x->size, 4 * across * 16);
            moved[i] = decoding(result, i == 0 ? dtype : DType::int32).uniform("height_bits", height_bits).build()[0];
        }
        return moved;
    }
};

} // namespace

bool suits_radix_sort(const Target& target, std::int64_t size, std::int64_t length) {
    if (!target.compute) return false;
    // The merge sort compiles sooner. It needs one pass for rows of up to 8, and four for rows of up to 64.
    if (length > thread_keys * most_threads(target)) return size >= 2 * many_keys(target);
    return length > (size < many_keys(target) ? 64 : 8);
}

Nodes radix_sort(const Target& target, const NodePtr& x, std::int64_t length, std::int64_t first,
                 const detail::SortOptions& options) {
    const RadixSort sort{target, x->dtype, length, first, options};
    std::vector<Nodes> parts;
    for (const Range& part : tiles(x->size, target.page() / sort.stride() * length)) {
        const NodePtr rows = range(target, x, part.first, part.count);
        parts.push_back(sort.fits_group() ? sort.short_rows(rows) : sort.long_rows(rows));
    }
    return join_each(target, parts);
}

} // namespace tx::plan
