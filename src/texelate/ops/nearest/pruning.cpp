#include <texelate/ops/nearest/pruning.hpp>

#include <texelate/compile/builder.hpp>
#include <texelate/ops/reduce/internal.hpp>

#include <bit>

namespace tx::detail {
namespace {

constexpr plan::Access texels = plan::Access::texels, elements = plan::Access::elements;

/// The texels in a strip of shaders/nearest/sketches.glsl, and the nodes whose bounds fill one.
constexpr std::int64_t strip = 16, strip_nodes = 128;

/// The texels of a sample that each of the 32 threads of shaders/nearest/prune.comp.glsl keeps in its registers, or 0
/// if they would be too many.
std::int64_t held_texels(const Array<float>& rows) {
    const std::int64_t each = ceil_div(rows.shape()[1], 4 * 32);
    return target_of(rows).compute && each <= 7 ? each : 0;
}

/// The elements that an array takes once it lies in strips. A page has whole bands of them.
std::int64_t size_in_strips(const plan::Target& target, std::int64_t size) {
    return target.compute ? round_up(size, 32 * std::max<std::int64_t>(target.width(size), 8)) : size;
}

/// The `shift` of an array in strips, from either of those sizes.
std::int64_t shift_of(const plan::Target& target, std::int64_t size) {
    return std::countr_zero(static_cast<std::uint64_t>(target.width(size_in_strips(target, size))));
}
std::int64_t shift_of(const AnyArray& x) { return shift_of(target_of(x), x.size()); }

plan::LaunchBuilder builder(const plan::Target& target, std::string_view shader, std::int64_t size,
                            const SketchAxes& axes) {
    plan::LaunchBuilder kernel(shader, size);
    kernel.define("STRIPS", target.compute).define(concat("LAYERS ", axes.layers(), 'u'));
    kernel.uniform("stages", axes.stages());
    return kernel;
}

/// The texels that each sample's first bounds take.
std::int64_t octets_for(const Array<float>& nodes) {
    return round_up(nodes.shape()[0], target_of(nodes).compute ? strip_nodes : 8) / 8;
}

/// The texels from one node to the next, as the survivors are measured. With a power of two, no node wraps round the
/// edge of its texture.
std::int64_t pitch_of(const Array<float>& nodes) {
    if (const std::int64_t held = held_texels(nodes)) return 32 * std::bit_ceil(static_cast<std::uint64_t>(held));
    return round_up(nodes.shape()[1] / 4, target_of(nodes).compute ? strip : 1);
}

/// The nodes that one invocation has time for if they all survive so many steps, as a watchdog waits for the slowest.
/// A node may be measured twice, seven texels a lap. A step takes a lap, and llvmpipe counts those of eight
/// invocations together.
std::int64_t serial_nodes(const Array<float>& nodes, std::int64_t steps) {
    const Limits& limits = target_of(nodes).limits;
    const std::int64_t laps = std::min(limits.loop_iterations, std::max<std::int64_t>(limits.pass_work >> 14, 1 << 16));
    const std::int64_t each = 2 * ceil_div(nodes.shape()[1], 28) + 8 * steps + 14;
    return std::min<std::int64_t>((laps - nodes.shape()[0] / 8) / each, 1 << 16) / 8 * 8; // A queue has 16 bits a node.
}

Points sketched(const Array<float>& rows, const SketchAxes& axes, bool as_nodes) {
    const plan::Target& target = target_of(rows);
    Points x = points_of(rows, axes.metric);
    std::vector<Array<float>> layers{(x.points - axes.centre) * axes.unit};
    if (axes.gaps && as_nodes) layers.push_back(square(layers[0]) / 2);
    if (axes.gaps && !as_nodes) layers = {where(isnan(rows), 0, layers[0]), isnan(rows).astype<float>()};
    std::vector<Array<float>> coordinates, squares;
    for (Array<float>& layer : layers) {
        const Array<float> stored = std::exchange(layer, {}).evaluate(); // Only one takes memory at a time.
        evaluate(coordinates.emplace_back(pairwise(stored, axes.directions)),
                 squares.emplace_back(sum(square(stored), {.axis = 1, .keepdims = true})));
    }
    const std::int64_t size = size_in_strips(target, axes.words() * rows.shape()[0]);
    plan::LaunchBuilder kernel = builder(target, "nearest/sketch.glsl", size, axes);
    kernel.stored("coordinates", concatenate(coordinates, 1).node(), texels);
    kernel.stored("squares", concatenate(squares, 1).node(), elements);
    kernel.uniform("shift", shift_of(target, size)).outputs({DType::uint32});
    x.sketches = Array<std::uint32_t>(rows.engine(), kernel.build()[0]).evaluate();
    x.squares = squares[0];
    return x;
}

/// The levels of the first bounds between some of the samples and all the nodes. The fragment back end makes an array
/// for each quarter of those samples.
plan::Nodes first_bounds(const SketchAxes& axes, const Points& samples, const Points& nodes, const Range& rows) {
    const plan::Target& target = target_of(samples.rows);
    const std::int64_t octets = octets_for(nodes.rows), quarter = ceil_div(rows.count, 4);
    const std::int64_t size = size_in_strips(target, 4 * octets * (target.compute ? rows.count : quarter));
    auto kernel = builder(target, target.compute ? "nearest/bounds.comp.glsl" : "nearest/bounds.glsl", size, axes);
    kernel.stored("sketches", samples.sketches.node(), texels).stored("node_sketches", nodes.sketches.node(), texels);
    kernel.stored("squares", samples.squares.node(), target.compute ? texels : elements);
    kernel.stored("node_squares", nodes.squares.node(), texels).uniform("first_row", rows.first);
    kernel.uniform("octets", octets).outputs(std::vector(target.compute ? 1 : 4, DType::uint32));
    kernel.launch.work = rows.count * octets * 8 * 2 * SketchAxes::stage * axes.layers();
    if (!target.compute) return kernel.uniform("quarter", quarter).build();

    // Enough work groups to fill the GPU several times over.
    const std::int64_t tiles = ceil_div(rows.count, 128);
    const std::int64_t chunk = strip * std::clamp<std::int64_t>(tiles * octets / strip / 2048, 1, 64);
    kernel.uniform("rows", rows.count).uniform("chunk_octets", chunk).uniform("chunks", ceil_div(octets, chunk));
    kernel.uniform("row_shift", shift_of(samples.sketches)).uniform("sketch_shift", shift_of(nodes.sketches));
    kernel.uniform("bound_shift", shift_of(target, size)).launch.groups = tiles * ceil_div(octets, chunk);
    return kernel.build();
}

/// A texel for each of those samples, or in a trial perhaps several: its winner, that one's key and a trial's fetches;
/// and its distance.
Nearest survivors(const SketchAxes& axes, const Points& samples, const Points& nodes, const Range& rows,
                  const graph::NodePtr& bounds, const Array<std::int32_t>& exclude, bool trial) {
    const plan::Target& target = target_of(samples.rows);
    const std::int64_t columns = nodes.rows.shape()[0], width = nodes.rows.shape()[1];
    plan::Nodes found{axes.stand_in.node()};
    // A trial lasts as long as its slowest sample, so several work groups share each.
    const std::int64_t sharers = trial && target.compute ? 4 : 1, results = sharers * rows.count;
    for (const Range& part : plan::tiles(columns, serial_nodes(nodes.rows, axes.layers() * (axes.stages() + 1)))) {
        auto kernel =
            builder(target, target.compute ? "nearest/prune.comp.glsl" : "nearest/prune.glsl", 4 * results, axes);
        kernel.stored("samples", samples.rows.node(), texels).stored("nodes", nodes.points.node(), texels);
        kernel.stored("sketches", samples.sketches.node(), texels).stored("squares", samples.squares.node(), elements);
        kernel.stored("node_sketches", nodes.sketches.node(), texels);
        kernel.stored("node_squares", nodes.squares.node(), elements);
        kernel.stored("bounds", bounds, texels).stored("earlier", found[0], texels);
        kernel.stored("exclude", (exclude.has_value() ? exclude : axes.stand_in).node(), elements);
        if (axes.metric == Metric::cosine) {
            kernel.stored("scales", samples.scales.node(), elements);
            kernel.stored("node_scales", nodes.scales.node(), elements).define("COSINE");
        }
        kernel.uniform("rows", rows.count).uniform("columns", columns).uniform("depth", width / 4);
        kernel.uniform("first_row", rows.first).uniform("octets", octets_for(nodes.rows));
        kernel.uniform("first_node", part.first).uniform("end_node", part.first + part.count);
        kernel.uniform("excludes", exclude.has_value()).uniform("trial", trial);
        kernel.uniform("unit_bits", std::bit_cast<std::uint32_t>(axes.unit))
            .uniform("node_pitch", pitch_of(nodes.rows));
        kernel.uniform("row_shift", shift_of(samples.sketches)).uniform("sketch_shift", shift_of(nodes.sketches));
        kernel.uniform("bound_shift", shift_of(target, bounds->size)).uniform("node_shift", shift_of(nodes.points));
        kernel.outputs({DType::int32, DType::float32});
        if (const std::int64_t held = held_texels(nodes.rows)) kernel.define(concat("HELD ", held, 'u'));
        // On average it takes no longer than the general search, or the trial would have said so.
        kernel.launch.work = rows.count * part.count * width * (trial ? 32 : 2);
        if (target.compute) kernel.uniform("sharing_groups", sharers).launch.groups = results;
        found = kernel.build();
    }
    return {Array<std::int32_t>(beside(samples.rows, found[0], {results, 4})),
            Array<float>(beside(samples.rows, found[1], {results, 4}))};
}

} // namespace

bool may_prune(const Array<float>& nodes, std::int64_t samples, Metric metric, bool gaps) {
    const plan::Target& target = target_of(nodes);
    const std::int64_t count = nodes.shape()[0];
    // Where the general search is quickest, it takes more work to pay for the axes and the wait.
    const double least_work = static_cast<double>(target.limits.large_work) * (target.compute ? 2 : 0.25);
    return (metric == Metric::euclidean || (metric == Metric::cosine && !gaps)) && nodes.shape()[1] >= 192 &&
           count >= 128 && 1.0 * samples * nodes.size() >= least_work && 4 * pitch_of(nodes) * count <= target.page() &&
           serial_nodes(nodes, 18) >= 32 && target.limits.samplers >= 11;
}

std::vector<AnyArray> pruning_programs(const Array<float>& samples, const Array<float>& nodes, Metric metric) {
    // Sizes are uniforms, so any array will do for each input.
    const SketchAxes axes{
        metric, false, {}, 1, rows_of(nodes, {0, 4 * SketchAxes::stage}), samples.context().upload({0})};
    const Points x{nodes, nodes, nodes, nodes.astype<std::uint32_t>(), nodes};
    return {survivors(axes, x, x, {0, 4}, first_bounds(axes, x, x, {0, 4})[0], {}, false).index,
            pairwise(samples, axes.directions), pairwise(axes.directions, axes.directions)};
}

Points points_of(const Array<float>& rows, Metric metric) {
    if (metric != Metric::cosine) return {rows, rows};
    // The length of a row may overflow, and its reciprocal underflow.
    const Array<float> whole = norm(rows, {.axis = 1, .keepdims = true});
    const Array<float> shrunk = norm(rows * 0x1p-32f, {.axis = 1, .keepdims = true});
    const Array<float> coarse = where(whole < 1e30f, 1.0f, 0x1p-32f);
    const Array<float> fine = where(whole < 0x1p-126f, 0, 1 / where(whole < 1e30f, whole, shrunk));
    const Array<float> scales = where(arange(rows.context(), 2) == 0, coarse, fine).evaluate();
    return {rows, rows * slice(scales, {{}, {0, 1}}) * slice(scales, {{}, {1, 2}}), scales};
}

std::optional<Strips> strips_of(const Array<float>& rows, std::int64_t least_pitch) {
    const plan::Target& target = target_of(rows);
    const std::int64_t pitch = std::max(round_up(rows.shape()[1] / 4, strip), least_pitch);
    const std::int64_t size = size_in_strips(target, 4 * pitch * rows.shape()[0]);
    if (!target.compute || size > target.page()) return std::nullopt;
    plan::LaunchBuilder kernel("nearest/strips.glsl", size);
    kernel.fused("plain", rows.node(), texels).define("STRIPS").define("LAYERS 1u");
    kernel.uniform("shift", shift_of(target, size));
    kernel.uniform("depth", rows.shape()[1] / 4).axis("pitch", pitch).outputs({DType::float32});
    return Strips{reshape(Array<float>(rows.engine(), kernel.build()[0]), {-1, target.width(size), 4}), pitch};
}

// The axes suit their own sample too well, so the few begin at another row.
SketchedSamples::SketchedSamples(const Array<float>& rows, const SketchAxes& axes)
    : all(sketched(rows, axes, false)),
      few(sketched(spread_rows(slice(rows, {{.start = rows.shape()[0] > 1}}), 128), axes, false)) {}

PrunedSearch::PrunedSearch(const Array<float>& codebook, const SketchAxes& given)
    : axes(given), nodes(sketched(codebook, given, true)) {
    if (const std::optional<Strips> strips = strips_of(nodes.points, pitch_of(codebook))) nodes.points = strips->texels;
    evaluate(nodes.points);
}

std::optional<Nearest> PrunedSearch::nearest(const SketchedSamples& samples, const Array<std::int32_t>& exclude) const {
    const Limits& limits = target_of(nodes.rows).limits;
    const std::int64_t room = std::min({limits.page_elements(), limits.memory_bytes / 64, limits.pool_bytes / 32});
    const std::vector<Range> tiles =
        plan::tiles(samples.all.rows.shape()[0], std::max<std::int64_t>(room / 16 / octets_for(nodes.rows), 8) * 4);

    plan::Nodes bounds = first_bounds(axes, samples.all, nodes, tiles[0]);
    const Range few{0, samples.few.rows.shape()[0]};
    const graph::NodePtr few_bounds = plan::join(target_of(nodes.rows), first_bounds(axes, samples.few, nodes, few));
    const Nearest trial = survivors(axes, samples.few, nodes, few, few_bounds, {}, true);
    std::vector<std::int32_t> tried(trial.index.size());
    nodes.rows.engine()->download_during(trial.index.node(), tried.data(), bounds);
    double fetches = 0;
    for (std::size_t i = 2; i < tried.size(); i += 4) fetches += tried[i];
    // The general search takes twice as long with gaps, and the first bounds as long as 64 features would.
    const std::int64_t saved = axes.layers() * nodes.rows.shape()[0] * (nodes.rows.shape()[1] - 64);
    if (fetch_cost * fetches > static_cast<double>(saved * few.count)) return std::nullopt;

    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (const Range& tile : tiles) {
        if (tile.first > 0) bounds = first_bounds(axes, samples.all, nodes, tile);
        auto next = bounds.begin();
        for (const Range& part : plan::tiles(tile.count, ceil_div(tile.count, std::ssize(bounds)))) {
            const Range rows{tile.first + part.first, part.count};
            const Nearest found = survivors(axes, samples.all, nodes, rows, std::exchange(*next++, {}), exclude, false);
            evaluate(indices.emplace_back(at(found.index, 0, 1)), distances.emplace_back(at(found.distance, 0, 1)));
        }
    }
    return Nearest{concatenate(indices).evaluate(), concatenate(distances).evaluate()};
}

} // namespace tx::detail
