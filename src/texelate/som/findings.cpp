#include <texelate/som/detail/findings.hpp>

#include <texelate/array/elementwise.hpp>
#include <texelate/io/detail/cell.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/som/detail/team.hpp>

#include <bit>
#include <cmath>

namespace tx::som::detail {
namespace {

constexpr std::size_t most_bins = 4096, most_odd_rows = 20;

bool is_odder(const OddRow& a, const OddRow& b) { return std::tie(b.distance, a.row) < std::tie(a.distance, b.row); }

/// The columns in which a scaled row differs most from its node: at most three, and none that adds little.
std::vector<OddRow::Reason> reasons_for(const Model& model, const std::vector<ColumnSpan>& columns,
                                        const std::vector<Transform>& transforms, std::span<const float> scaled,
                                        int node, double unit) {
    const std::span<const float> usual = node_values(model, node);
    std::vector<float> values(usual.size());
    std::vector<std::pair<double, const ColumnSpan*>> gaps;
    for (const ColumnSpan& column : columns) {
        double gap = 0;
        for (std::size_t i = column.first; i < column.first + column.count; ++i) {
            const double origin = (model.origins.empty() ? model.offsets : model.origins)[i];
            const double value = scaled[i] * unit * model.scales[i] + origin;
            // What rounding has left of a 0 would show as a tiny number.
            values[i] = static_cast<float>(transforms[i].undo(std::abs(value) < 1e-6 * std::abs(origin) ? 0 : value));
            gap += std::pow((value - transforms[i].apply(usual[i])) / model.scales[i], 2);
        }
        if (gap > 0) gaps.emplace_back(-gap, &column);
    }
    std::ranges::partial_sort(gaps, gaps.begin() + std::min<std::ptrdiff_t>(std::ssize(gaps), 3));
    std::vector<OddRow::Reason> reasons;
    for (std::size_t k = 0; k < std::min<std::size_t>(gaps.size(), 3) && gaps[k].first <= gaps[0].first / 9; ++k) {
        const ColumnSpan& column = *gaps[k].second;
        OddRow::Reason reason{std::string(column.name)};
        for (int digits = 4; digits <= 7 && reason.value == reason.usual; digits += 3)
            reason.value = cell_text(model, column, values, digits),
            reason.usual = cell_text(model, column, usual, digits);
        if (reason.value != reason.usual) reasons.push_back(reason);
    }
    return reasons;
}

} // namespace

NodeMeans::NodeMeans(Net& net, const Model& model) : net_(net) {
    // The sums are of differences from each row's own node. A transform has to be undone first, and then so is scaling.
    net.origin = net.transformer.changes()
                     ? padded(net.gpu.upload(model.codebook, {net.grid.nodes(), net.features})).evaluate()
                     : net.nodes;
}

void NodeMeans::add(const Block& block, const Array<std::int32_t>& bmus) {
    Block own{block.first, block.values, block.weights, {}};
    if (net_.transformer.changes()) own.values = net_.transformer.undo(net_.scaler.undo(own.values)).evaluate();
    sums_.add(net_.sums(own, bmus));
}

void NodeMeans::finish(Model& model, const Team& team) {
    const Context& gpu = net_.gpu;
    const std::int64_t nodes = net_.grid.nodes(), features = net_.features, width = padded_width(features);
    const Array<float> sums = team_total(gpu, std::move(sums_).total(), {nodes, net_.sums_width()}, team);
    const Array<float> weights = slice(sums, {{}, {width, width + (net_.gaps ? features : 1)}});
    if (net_.gaps) model.known = weights.to_vector();
    std::vector<float> scales(features, 1);
    for (std::int64_t i = 0; i < features && !net_.transformer.changes(); ++i) scales[i] = model.scales[i] * net_.unit;
    const Array<float> own = gpu.upload(model.codebook, {nodes, features});
    const Array<float> means = own + gpu.upload(scales) * (slice(sums, {{}, {0, features}}) / weights);
    // Rounding may leave a millionth of the node's value of a mean of 0.
    model.means = where(isfinite(means), where(abs(means) < 1e-6f * abs(own), 0.0f, means), own).to_vector();
}

void DistanceCounts::add(const DistanceBin& bin) {
    const auto key = [&](const DistanceBin& of) { return std::bit_cast<std::uint32_t>(of.lowest) >> shift_; };
    // Neighbouring bins get neighbouring places, so once they are wide nearly every row finds its own at the first try.
    std::size_t place = (key(bin) + (key(bin) >> 14) * 0x9E37U) & (bins_.size() - 1);
    while (bins_[place].rows > 0 && key(bins_[place]) != key(bin)) place = (place + 7919) & (bins_.size() - 1);
    if (DistanceBin& own = bins_[place]; own.rows > 0) {
        own = {std::min(own.lowest, bin.lowest), std::max(own.highest, bin.highest), own.rows + bin.rows};
        return;
    }
    bins_[place] = bin;
    if (++count_ <= most_bins) return;
    ++shift_;
    for (const DistanceBin& narrow : take_bins()) add(narrow);
}

std::vector<DistanceBin> DistanceCounts::take_bins() {
    std::vector<DistanceBin> bins = std::exchange(bins_, std::vector<DistanceBin>(bins_.size()));
    std::erase_if(bins, [](const DistanceBin& bin) { return bin.rows == 0; });
    count_ = 0;
    return bins;
}

void DistanceCounts::finish(Model& model, const Team& team) {
    std::vector<std::tuple<float, float, std::int64_t>> own;
    for (const DistanceBin& bin : take_bins()) own.emplace_back(bin.lowest, bin.highest, bin.rows);
    shift_ = static_cast<int>(std::ranges::max(shared(team, {1.0 * shift_})));
    for (const auto& [lowest, highest, rows] : gathered(team, std::move(own))) add({lowest, highest, rows});
    model.distances = take_bins();
    std::ranges::sort(model.distances, {}, &DistanceBin::lowest);
    for (std::size_t i = 1; i < model.distances.size(); ++i) model.distances[i].rows += model.distances[i - 1].rows;
}

void OddRows::add(const Net& net, const Model& model, const Array<float>& values, const Placed& rows,
                  std::int64_t first, std::span<const float> weights, std::span<const std::string> ids) {
    const auto threshold = [&] { return rows_.size() < most_odd_rows ? 0 : rows_.back().distance; };
    float least = threshold();
    for (std::size_t i = 0; i < rows.bmus.size(); ++i) {
        if (!(rows.distances[i] > least) || (!weights.empty() && weights[i] == 0)) continue;
        const OddRow row{first + static_cast<std::int64_t>(i), ids.empty() ? "" : ids[i], rows.bmus[i],
                         rows.distances[i]};
        rows_.insert(std::ranges::upper_bound(rows_, row, is_odder), row);
        rows_.resize(std::min(rows_.size(), most_odd_rows));
        least = threshold();
    }
    std::vector<std::int32_t> places;
    for (const OddRow& row : rows_)
        if (row.row >= first) places.push_back(static_cast<std::int32_t>(row.row - first));
    if (places.empty()) return;
    const std::vector<float> scaled = take(values, net.gpu.upload(places), {0, Bounds::clip}).to_vector();
    const std::vector<ColumnSpan> columns = columns_of(model);
    const std::vector<Transform> transforms = transforms_of(model);
    std::span<const float> rest = scaled;
    for (OddRow& row : rows_) {
        if (row.row < first) continue;
        row.reasons = reasons_for(model, columns, transforms, rest, row.node, net.unit);
        rest = rest.subspan(values.shape()[1]);
    }
}

void OddRows::finish(Model& model, const Team& team) {
    using Reasons = std::vector<std::array<std::string, 3>>;
    std::vector<std::tuple<std::int64_t, std::string, std::int32_t, float, Reasons>> own;
    for (const OddRow& row : rows_) {
        Reasons& reasons = std::get<4>(own.emplace_back(row.row, row.id, row.node, row.distance, Reasons()));
        for (const OddRow::Reason& reason : row.reasons) reasons.push_back({reason.column, reason.value, reason.usual});
    }
    for (const auto& [row, id, node, distance, reasons] : gathered(team, std::move(own))) {
        OddRow& odd = model.odd_rows.emplace_back(OddRow{row, id, node, distance});
        for (const auto& reason : reasons) odd.reasons.push_back({reason[0], reason[1], reason[2]});
    }
    std::ranges::sort(model.odd_rows, is_odder);
    model.odd_rows.resize(std::min(model.odd_rows.size(), most_odd_rows));
}

void HeldOutScore::add(const Model& model, int node, const std::string& truth) {
    if (is_unlabelled(truth, model)) return;
    sums_[0] += 1;
    if (!model.target.classes.empty()) {
        sums_[1] += model.prediction(node) == truth;
        return;
    }
    const double value = io::detail::parse_real(truth).value_or(NAN), gap = value - model.target.nodes[0];
    if (!std::isfinite(value)) throw ArgumentError(concat("the target '", model.options.target, "' holds ", truth));
    sums_[1] += std::pow(value - model.target.nodes[node], 2);
    sums_[2] += gap;
    sums_[3] += gap * gap;
}

void HeldOutScore::finish(Model& model, const Team& team) {
    const std::vector<double> sums = summed(team, sums_);
    Target& target = model.target;
    if (target.held_out = std::llround(sums[0]); target.held_out == 0) return;
    const double squares = sums[3] - sums[2] * sums[2] / sums[0];
    target.score = !target.classes.empty() ? sums[1] / sums[0] : squares > 1e-12 * sums[3] ? 1 - sums[1] / squares : 0;
    if (target.classes.empty()) target.error = std::sqrt(sums[1] / sums[0]);
}

} // namespace tx::som::detail
