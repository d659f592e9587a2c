#include <texelate/som/detail/feed.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/stream/tiles.hpp>

#include <utility>

namespace tx::som::detail {
namespace {

/// The most rows that fill one page, which is where the search is quickest. Wide rows may fill up to eight, if that
/// leaves a kernel as many for its other inputs.
std::int64_t page_rows(const Context& gpu, std::int64_t features) {
    const std::int64_t page = gpu.limits().page_elements();
    const std::int64_t width = padded_width(features);
    const std::int64_t pages = std::min(gpu.limits().samplers - 8, 8);
    return std::max(page / width, std::clamp<std::int64_t>(pages * page / width, 1, 64));
}

} // namespace

Array<float> padded(const Array<float>& rows) {
    const std::int64_t lacking = padded_width(rows.shape()[1]) - rows.shape()[1];
    return lacking == 0 ? rows : concatenate({rows, zeros(rows.context(), {rows.shape()[0], lacking})}, 1);
}

Transformer::Transformer(const Context& gpu, const Model& model) {
    if (model.options.transforms.empty()) return;
    const std::vector<Transform> transforms = transforms_of(model);
    std::vector<float> logs(padded_width(std::ssize(transforms))), cofactors = logs;
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        if (transforms[i].kind == Transform::Kind::log1p) logs[i] = 1;
        if (transforms[i].kind == Transform::Kind::arcsinh) cofactors[i] = static_cast<float>(transforms[i].cofactor);
    }
    if (std::ranges::max(logs) > 0) logs_ = gpu.upload(logs), names_ = model.features;
    if (std::ranges::max(cofactors) > 0) cofactors_ = gpu.upload(cofactors);
}

Array<float> Transformer::apply(const Array<float>& rows) const {
    const Array<float> x = logs_.has_value() ? where(logs_ > 0, log1p(rows), rows) : rows;
    return cofactors_.has_value() ? where(cofactors_ > 0, asinh(rows / cofactors_), x) : x;
}

Array<float> Transformer::undo(const Array<float>& rows) const {
    // A node far below its rows must not come back as -1, which has no logarithm.
    const Array<float> x = logs_.has_value() ? where(logs_ > 0, maximum(expm1(rows), -0.99999994f), rows) : rows;
    return cofactors_.has_value() ? where(cofactors_ > 0, cofactors_ * sinh(rows), x) : x;
}

void Transformer::check(const Array<float>& rows, const std::function<std::string(std::int64_t)>& row_name) const {
    if (!logs_.has_value()) return;
    const auto beyond = logs_ > 0 && rows <= -1;
    if (!any(beyond).item()) return;
    const std::int64_t place = argmax(beyond).item(), width = rows.shape()[1];
    throw ArgumentError(concat(row_name(place / width), ", column '", names_[place % width], "': log1p needs values ",
                               "above -1, not ", at(reshape(rows, {-1}), place).item(), "; arcsinh takes any value"));
}

Scaler::Scaler(const Context& gpu, const Model& model, float unit) {
    if (model.options.scaling == Scaling::none && unit == 1 && !has_steps(model)) return;
    const auto upload = [&](std::vector<float> values, float filler) {
        values.resize(padded_width(std::ssize(values)), filler);
        return gpu.upload(values);
    };
    offsets_ = upload(model.origins.empty() ? model.offsets : model.origins, 0);
    std::vector<float> scales = model.scales;
    for (float& scale : scales) scale *= unit;
    scales_ = upload(scales, 1);
}

Array<float> Scaler::apply(const Array<float>& rows) const {
    return scales_.has_value() ? (rows - offsets_) / scales_ : rows;
}

Array<float> Scaler::undo(const Array<float>& rows) const {
    return scales_.has_value() ? rows * scales_ + offsets_ : rows;
}

Array<float> Block::shares(float unit) const { return unit == 1 || !weights.has_value() ? weights : weights / unit; }

double map_bytes(std::int64_t nodes, std::int64_t features) {
    return 6.0 * sizeof(float) * nodes * (padded_width(features) + 1);
}

Feed::Feed(const Array<float>& samples, const std::optional<Array<float>>& weights) : gpu_(samples.context()) {
    if (samples.rank() != 2 || samples.size() == 0)
        throw ShapeError(concat("som: the samples must be a matrix that is not empty, not ", samples.shape()));
    rows_ = samples.shape()[0];
    features_ = samples.shape()[1];
    if (weights && weights->shape() != Shape{rows_})
        throw ShapeError(concat("som: ", rows_, " samples cannot have weights of shape ", weights->shape()));
    block_rows_ = page_rows(gpu_, features_);
    for (std::int64_t first = 0; first < rows_; first += block_rows_) {
        const auto part = [&](const Array<float>& all) { return slice(all, {{first, first + block_rows_}}); };
        kept_.push_back({first,
                         padded(part(samples)).evaluate(),
                         weights ? expand_dims(part(*weights).evaluate(), 1) : Array<float>(),
                         {}});
    }
}

Feed::Feed(Context gpu, io::TileSource& source, FeedPlan plan)
    : gpu_(std::move(gpu)), source_(&source), plan_(std::move(plan)),
      features_(plan_.columns.empty() ? source.columns() : std::ssize(plan_.columns)) {
    const std::int64_t width = padded_width(features_);
    // Two uploads may be in flight. Beside them are the padded rows, the search's copy, and its results being sorted.
    const double row_bytes = sizeof(float) * (2.0 * source.columns() + 2.0 * width + 24);
    const double budget = stream::memory_budget(gpu_);
    const double room = std::max(budget - 2 * map_bytes(plan_.nodes, features_), budget / 8);
    // A block is also the step at which a job reports its progress.
    const double work = gpu_.device().software ? 0x1p32 : 0x1p40;
    const double most = std::min({room / (2 * row_bytes), 0x1p26 / std::max(width, source.columns()),
                                  std::max(work / (width * plan_.nodes), 4096.0)});
    block_rows_ = std::clamp<std::int64_t>(most, 1, page_rows(gpu_, features_));
    rows_ = plan_.keep ? source.rows() : 0;
    const double stored = 1.15 * sizeof(float) * rows_ * (width + source.weighted()); // Textures are rounded up.
    keep_ = plan_.keep && stored + 1.5 * row_bytes * std::min(rows_, block_rows_) <= room;
}

void Feed::each(const std::function<void(const Block&)>& visit) {
    const auto pass_on = [&](const Block& block) {
        visit(block);
        if (advanced) advanced(block.first + block.rows());
    };
    if (!kept_.empty()) {
        for (const Block& block : kept_) pass_on(block);
        return;
    }
    const Array<std::int32_t> columns = plan_.columns.empty() ? Array<std::int32_t>() : gpu_.upload(plan_.columns);
    std::vector<Block> blocks;
    // A block waits as it was uploaded, and is visited while the next is on its way.
    std::optional<Block> waiting;
    const auto visit_waiting = [&] {
        if (!waiting) return;
        Block block = *std::exchange(waiting, std::nullopt);
        if (columns.has_value()) block.values = take(block.values, columns, {1, Bounds::clip});
        block.values = padded(block.values);
        plan_.transformer.check(block.values, [&](std::int64_t row) { return row_name(block.first + row); });
        block.values = scaler_.apply(plan_.transformer.apply(block.values)).evaluate();
        pass_on(block);
        if (keep_) blocks.push_back(std::move(block));
    };
    const std::int64_t width = source_->columns();
    stream::read_ahead(*source_, block_rows_, [&](const io::Tile& tile, std::int64_t first) {
        Block block{first,
                    stream::upload_during(gpu_, tile.values, {tile.rows, width}, visit_waiting),
                    tile.weights.empty() ? Array<float>() : gpu_.upload(tile.weights, {tile.rows, 1}),
                    {}};
        for (const std::size_t column : plan_.text)
            if (const auto& cells = block.text.emplace_back(tile.text.at(column)); std::ssize(cells) != tile.rows)
                throw ShapeError(concat("som: ", tile.rows, " rows came with ", cells.size(), " labels"));
        waiting = std::move(block);
    });
    visit_waiting();
    kept_ = std::move(blocks);
}

void Feed::scale(const Scaler& scaler) {
    scaler_ = scaler;
    retrying([&] {
        for (Block& block : kept_) block.values = scaler.apply(block.values).evaluate();
    });
}

void Feed::retrying(const std::function<void()>& work) {
    try {
        work();
    } catch (const OutOfMemoryError&) {
        // The plan can be wrong: some drivers do not tell their memory, and other programs take a part.
        if (!keep_ || source_ == nullptr) throw;
        keep_ = false;
        kept_.clear();
        block_rows_ = ceil_div(block_rows_, 4);
        work();
    }
}

} // namespace tx::som::detail
