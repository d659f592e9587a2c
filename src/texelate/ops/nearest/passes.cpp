#include <texelate/ops/nearest/passes.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/matmul/passes.hpp>

#include <algorithm>
#include <bit>

namespace tx::plan {
namespace {

/// The nodes that a fragment screens at a time.
std::int64_t block_nodes(const Target& target, std::int64_t depth) {
    return target.limits.registers < 256 || 16 * depth > target.page() ? 4 : 16;
}

/// The screen reports on chunks of nodes, so that a near tie costs a direct search of one chunk only.
std::int64_t chunk_nodes(const Target& target, std::int64_t depth) {
    if (target.compute) return round_up(ceil_div(65536, std::max<std::int64_t>(depth, 8)), tile_side);
    return round_up(ceil_div(8192, depth), 16);
}

/// The pairs of texels that a direct distance fetches.
std::int64_t distance_fetches(const NearestJob& job) { return job.depth / (job.metric == "COSINE" ? 2 : 4); }

/// The loop iterations that it takes, at most, with the bookkeeping around it.
std::int64_t distance_iterations(const NearestJob& job) { return distance_fetches(job) + job.depth / 32 + 24; }

/// The direct distances that one invocation has time for. No draw can end before its slowest invocation, and while that
/// waits for one fetch, the whole GPU could do some 16,000 multiply-adds.
std::int64_t serial_distances(const Target& target, const NearestJob& job) {
    const std::int64_t by_watchdog = std::max<std::int64_t>(target.limits.pass_work >> 14, 1 << 16);
    return std::max<std::int64_t>(std::min(target.limits.loop_iterations, by_watchdog) / distance_iterations(job), 2);
}

/// Whether a work group shares each direct search. It may have to do one for each of its 128 samples.
bool rechecks_together(const Target& target, const NearestJob& job) {
    return target.compute && serial_distances(target, job) >= tile_side + 8;
}

/// The fragments in a band of shaders/nearest/screen.glsl, which have eight samples each. It is quickest as the width
/// of its textures. The last band is filled up, so there must be several.
std::int64_t band_fragments(const Target& target, std::int64_t samples) {
    const auto most = std::clamp<std::uint64_t>(samples / 64, 1, target.limits.texture_side);
    return static_cast<std::int64_t>(std::bit_floor(most));
}

/// How a job's nodes are divided into the chunks and groups in which the screen finds candidates.
struct Candidates {
    const Target& target;
    const NearestJob& job;
    std::int64_t samples = job.samples->size / job.depth;
    std::int64_t padded = round_up(samples, 8);
    std::int64_t nodes = job.nodes->size / job.depth;
    std::int64_t chunk = chunk_nodes(target, job.depth);
    std::int64_t chunks = ceil_div(nodes, chunk);
    std::int64_t work = samples * nodes * job.depth;
    std::int64_t band = band_fragments(target, samples);
    /// With few features, keeping score costs as much as the products, so the screen only picks a group of four nodes;
    /// unless measuring all four would cost more than that saves.
    int group = job.depth <= 32 && (!job.narrow || nodes >= 64 * job.depth) ? 4 : 1;

    int band_bits() const { return std::countr_zero(static_cast<std::uint64_t>(band)); }
};

LaunchBuilder search_kernel(std::string_view shader, std::int64_t size, const Candidates& c) {
    const NearestJob& job = c.job;
    LaunchBuilder kernel(shader, size);
    kernel.uniform("rows", c.samples).uniform("columns", c.nodes).uniform("depth", job.depth / 4);
    c.target.compute ? kernel.uniform("padded_rows", c.padded) : kernel.uniform("band_bits", c.band_bits());
    kernel.uniform("chunk_nodes", c.chunk).uniform("chunks", c.chunks).uniform("excludes", job.exclude != nullptr);
    kernel.define(std::string(job.pairing)).define(concat("GROUP ", c.group, 'u')).define("GAPS", job.gaps);
    kernel.launch.work = c.work;
    return kernel;
}

/// The launch of a screen, with all but the samples and the nodes.
LaunchBuilder screen_kernel(std::string_view shader, std::int64_t size, const Candidates& c) {
    const NearestJob& job = c.job;
    LaunchBuilder kernel = search_kernel(shader, size, c);
    kernel.stored("bias", job.bias, Access::texels);
    // This program is slow to compile, so where the test costs next to nothing, one serves with `exclude` and without.
    if (job.exclude || job.depth >= 256)
        kernel.stored("exclude", job.exclude ? job.exclude : job.bias, Access::texels).define("EXCLUDE");
    if (job.gaps) kernel.launch.work *= 2;
    return kernel;
}

/// The nodes of the screen in blocks of so many, each of them transposed.
NodePtr turned_nodes(const Candidates& c, std::int64_t block) {
    const std::int64_t blocks = ceil_div(c.nodes, block), depth = c.job.depth;
    const graph::View how{{{blocks, block * depth}, {depth, 1}, {block, depth}}, 0, {0, 0}, true};
    return view(c.target, c.job.screen_nodes, how, {blocks, depth, block});
}

Nodes fragment_screen(const Candidates& c) {
    const NearestJob& job = c.job;
    const std::int64_t banded = round_up(c.samples, 8 * c.band);
    LaunchBuilder turn("nearest/turn.glsl", banded * job.depth);
    turn.stored("samples", job.samples, Access::elements).stored("centre", job.centre, Access::elements);
    if (job.factors) turn.stored("factors", job.factors, Access::texels).define("FACTORS");
    turn.uniform("rows", c.samples).uniform("band_bits", c.band_bits()).axis("features", job.depth);
    turn.launch.width = c.band;
    const NodePtr left = turn.outputs({DType::float32}).build()[0];

    LaunchBuilder kernel = screen_kernel("nearest/screen.glsl", c.chunks * banded / 2, c);
    const std::int64_t block = block_nodes(c.target, job.depth);
    kernel.stored("left", left, Access::texels).stored("right", turned_nodes(c, block), Access::texels);
    kernel.define(concat("QUADS ", block / 4, 'u')).launch.width = c.band;
    return kernel.outputs({DType::float32, DType::int32, DType::float32, DType::int32}).build();
}

/// The launch of a screen of the compute back end, whose work groups each take so many samples, with all but the nodes.
LaunchBuilder compute_screen(std::string_view shader, std::int64_t samples, const Candidates& c) {
    const NearestJob& job = c.job;
    LaunchBuilder kernel = screen_kernel(shader, 4 * c.chunks * c.padded, c);
    kernel.stored("left", job.samples, Access::texels).stored("centre", job.centre, Access::texels);
    kernel.stored("reach", job.reach, Access::elements).outputs({DType::float32});
    if (job.factors) kernel.stored("factors", job.factors, Access::elements).define("FACTORS");
    kernel.launch.groups = c.chunks * ceil_div(c.samples, samples);
    return kernel;
}

Nodes blocked_screen(const Candidates& c) {
    LaunchBuilder kernel = compute_screen("nearest/screen.comp.glsl", tile_side, c);
    tune_blocked(c.target, kernel.stored("right", c.job.screen_nodes, Access::texels), c.job.depth);
    return kernel.build();
}

/// For each pivot and node, how far the node is behind the best there.
NodePtr leads(const Candidates& c) {
    const NearestJob& job = c.job;
    const std::int64_t pivots = job.cells.pivots->size / job.depth;
    LaunchBuilder kernel("nearest/leads.comp.glsl", 4 * pivots * c.nodes);
    kernel.stored("pivots", job.cells.pivots, Access::texels).stored("nodes", job.nodes, Access::texels);
    if (job.factors) kernel.stored("node_factors", job.node_factors, Access::elements).define("FACTORS");
    kernel.uniform("columns", c.nodes).uniform("depth", job.depth / 4).launch.groups = pivots;
    kernel.launch.work = 64 * pivots * c.nodes * job.depth;
    return kernel.outputs({DType::float32}).build()[0];
}

Nodes narrow_screen(const Candidates& c) {
    const NearestJob& job = c.job;
    // More samples share each read of a node, but they must fit the registers.
    const int each = job.depth <= 32 && !job.gaps ? 4 : 2;
    LaunchBuilder kernel = compute_screen("nearest/narrow.comp.glsl", 128 * each, c);
    kernel.define(concat("SAMPLES ", each, 'u')).define(concat("TEXELS ", round_up(job.depth / 4, 2), 'u'));
    kernel.stored("right", turned_nodes(c, 4), Access::texels);
    // Any arrays of the same types stand in for those of the cells, so that one program also finds the cells.
    const bool sorted = job.cells.order != nullptr;
    const NodePtr none = graph::make(graph::Pages{}, DType::int32, {1}, {graph::constant(0, DType::int32, {1})});
    kernel.uniform("sorted", sorted).stored("pivots", sorted ? job.cells.pivots : job.centre, Access::texels);
    kernel.stored("leads", sorted ? leads(c) : job.reach, Access::texels);
    kernel.stored("order", sorted ? job.cells.order : none, Access::elements);
    return kernel.stored("keys", sorted ? job.cells.keys : none, Access::elements).build();
}

} // namespace

bool may_be_narrow(const Target& target, std::int64_t samples, std::int64_t nodes, std::int64_t depth) {
    // Its programs depend on the depth, and it takes tens of thousands of samples to fill a large GPU with its groups.
    const std::int64_t large = target.limits.large_work;
    return target.compute && depth <= 64 && samples * nodes * depth >= large / 4 && samples >= large >> 17;
}

Nodes screen(const Target& target, const NearestJob& job) {
    const Candidates c{target, job};
    return !target.compute ? fragment_screen(c) : job.narrow ? narrow_screen(c) : blocked_screen(c);
}

Nodes recheck(const Target& target, const NearestJob& job, const Nodes& scores) {
    const Candidates c{target, job};
    const bool together = rechecks_together(target, job);
    LaunchBuilder kernel = together ? search_kernel("nearest/recheck.comp.glsl", c.samples, c)
                                    : search_kernel("nearest/recheck.glsl", 4 * c.samples, c);
    if (target.compute) {
        kernel.stored("outcomes", scores[0], Access::texels);
    } else {
        kernel.stored("upper_best", scores[0], Access::elements).stored("upper_rest", scores[1], Access::elements);
        kernel.stored("lower_best", scores[2], Access::elements).stored("lower_rest", scores[3], Access::elements);
        kernel.define("HALVES");
    }
    kernel.stored("samples", job.samples, Access::texels).stored("nodes", job.nodes, Access::texels);
    if (job.factors) {
        kernel.stored("factors", job.factors, Access::elements).define("FACTORS");
        kernel.stored("node_factors", job.node_factors, Access::elements);
    }
    // Any array stands in for one that a uniform turns off.
    kernel.stored("reach", job.reach, Access::elements);
    kernel.stored("exclude", job.exclude ? job.exclude : job.reach, Access::elements);
    kernel.define(concat("METRIC_", job.metric)).outputs({DType::int32, DType::float32});
    const bool large = together && c.work >= target.limits.large_work;
    kernel.define(large ? "AT_ONCE 4u" : "AT_ONCE 1u");
    // If the screen is of no use to any sample, all the pairs are compared the slow way.
    kernel.launch.work = c.samples * c.nodes * 64 * (distance_fetches(job) + 2);
    if (together) {
        const int parts = large && job.metric != "CHEBYSHEV" && job.depth >= 256 ? 8 : 1;
        kernel.define(concat("PARTS ", parts)).launch.groups = ceil_div(c.samples, tile_side / parts);
    }
    Nodes found = kernel.build();
    if (!together)
        for (NodePtr& each : found) each = view(target, each, {{{c.samples, 4}}}, {c.samples});
    return found;
}

std::int64_t most_features(const Target& target) {
    return std::min(target.page() / 8, target.limits.loop_iterations * 2 / 3) / 4 * 4;
}

std::int64_t most_nodes(const Target& target, const NearestJob& job) {
    if (job.depth > most_features(target)) return 0;
    // The group that leads the screen is measured once more than the others.
    const std::int64_t distances = serial_distances(target, job);
    const std::int64_t by_loops = rechecks_together(target, job) ? (distances - 8) / tile_side * tile_side
                                                                 : distances - (job.depth <= 32 ? 4 : 1);
    const std::int64_t most = std::min(by_loops, target.page() / job.depth);
    return most >= 16 ? most / 16 * 16 : most >= 4 ? most / 4 * 4 : most;
}

std::int64_t most_samples(const Target& target, std::int64_t depth, std::int64_t nodes) {
    const std::int64_t outcomes = (target.compute ? 4 : 1) * ceil_div(nodes, chunk_nodes(target, depth));
    const std::int64_t most = target.page() / std::max(depth, outcomes);
    const std::int64_t step = 8 * (target.compute ? 1 : band_fragments(target, most));
    return most / step * step;
}

} // namespace tx::plan
