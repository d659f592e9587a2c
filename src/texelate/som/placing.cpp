// The last pass over the training rows: their BMUs, and what the model says about each node.
#include <texelate/som/detail/setup.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/system.hpp>
#include <texelate/som/detail/team.hpp>

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

namespace tx::som::detail {
namespace {

/// The weight of each label at each node.
using Counts = std::unordered_map<std::string, std::unordered_map<std::int32_t, double>>;

/// Puts numbers first and by value, so that 10 follows 9.
std::pair<double, std::string_view> label_order(std::string_view label) {
    double value = 0;
    const auto parsed = fast_float::from_chars(label.data(), label.data() + label.size(), value);
    return {parsed.ptr == label.data() + label.size() && std::isfinite(value) ? value : INFINITY, label};
}

/// Whether a label stands for none. "None" and "Na" would in a column of numbers, but a dose or an element is a class.
bool is_unlabelled(std::string_view label, const Model& model) {
    label = io::detail::trimmed(label);
    const std::vector<std::string>& given = model.options.reading.options.missing;
    if (label == "Na" || io::detail::lowercase(label) == "none") return std::ranges::count(given, label) > 0;
    return io::detail::is_missing(label, given);
}

/// A weight as a number of rows, which is 0 only for no weight at all.
std::int64_t as_rows(double weight) { return weight > 0 ? std::max(std::llround(weight), 1LL) : 0; }

/// Sets the model's labels and node_labels, for rows that weigh `unit` each.
void store_labels(Model& model, const Counts& counts, double unit) {
    // Negated, the weights sort with the heaviest first, and then in the labels' order.
    using Label = std::pair<double, std::string_view>;
    std::vector<std::set<std::pair<double, Label>>> heaviest(model.hits.size());
    std::set<std::string> unlabelled;
    for (const auto& label : counts) {
        if (is_unlabelled(label.first, model)) {
            if (!io::detail::trimmed(label.first).empty()) unlabelled.insert(io::detail::shown(label.first));
            continue;
        }
        for (const auto& count : label.second) {
            auto& top = heaviest[count.first];
            top.emplace(-count.second, label_order(label.first));
            if (top.size() > 5) top.erase(std::prev(top.end()));
        }
    }
    for (const std::string& word : unlabelled)
        model.notes.push_back(concat("rows with the label ", word, " count as unlabelled"));
    // Only the labels that some node lists are kept, as a column of names may have one for every row.
    std::map<Label, std::int32_t> numbers;
    for (const auto& top : heaviest)
        for (const auto& entry : top) numbers[entry.second] = 0;
    if (numbers.empty()) return;
    for (auto& [label, number] : numbers) {
        number = model.labels.size();
        model.labels.emplace_back(label.second);
    }
    for (const auto& top : heaviest) {
        std::vector<LabelCount>& listed = model.node_labels.emplace_back();
        for (const auto& [weight, label] : top) listed.push_back({numbers[label], as_rows(-weight / unit)});
    }
}

void check_spool(bool good) {
    if (!good) throw FileError(concat("cannot keep the BMUs in a temporary file: ", io::detail::system_reason()));
}

/// Brings the BMUs that the other ranks have kept in their spools to rank 0, in order.
void relay(const Team& team, const std::vector<double>& ends, std::FILE* spool, const PlacedSink& sink) {
    constexpr std::int64_t step = 1 << 20;
    check_spool(team.rank == 0 || std::fseek(spool, 0, SEEK_SET) == 0);
    for (int rank = 1; rank < team.size; ++rank) {
        for (auto first = static_cast<std::int64_t>(ends[rank - 1]); first < ends[rank]; first += step) {
            std::vector<std::int32_t> bmus(std::min<std::int64_t>(step, ends[rank] - first));
            const std::size_t size = bmus.size() * sizeof(std::int32_t);
            check_spool(team.rank != rank || std::fread(bmus.data(), size, 1, spool) == 1);
            const auto parts = team.gather(team.rank == rank ? bytes_of<std::int32_t>(bmus) : "");
            if (team.rank != 0) continue;
            std::memcpy(bmus.data(), parts.at(rank).data(), size);
            sink({first, bmus});
        }
    }
}

} // namespace

std::vector<std::size_t> text_columns(const Table& header, const std::string& label) {
    if (!label.empty() && header.find_text(label) == nullptr)
        throw ArgumentError(concat("there is no text column '", label, "' for labels"));
    std::vector<std::size_t> columns;
    for (const std::string& name : {label, header.key})
        if (const TextColumn* column = header.find_text(name); column != nullptr && !name.empty())
            columns.push_back(column - header.text.data());
    return columns;
}

void finish(Net& net, Feed& feed, Model& model, const Team& team, const std::vector<double>& ends,
            const Moments& weights, const PlacedSink& sink) {
    // The rows are placed by the codebook as it is saved, so that map() later gives the same answers.
    const Array<float> saved = net.codebook().evaluate();
    net.set_codebook(saved);
    const Array<float> umatrix = net.umatrix();

    const io::detail::File spool = team.rank == 0 ? nullptr : io::detail::temporary_file();
    check_spool(team.rank == 0 || spool != nullptr);
    const bool labelled = !model.options.label.empty();
    std::vector<double> hits(net.grid.nodes());
    Counts counts;
    const auto placed = [&](const Placed& rows, std::span<const float> own) {
        // A row counts as often as its weight says.
        for (std::size_t i = 0; i < rows.bmus.size(); ++i) {
            const double weight = own.empty() ? 1 : own[i];
            if (rows.bmus[i] < 0 || weight == 0) continue;
            hits[rows.bmus[i]] += weight;
            if (labelled && !rows.text[i].empty()) counts[rows.text[i]][rows.bmus[i]] += weight;
        }
        if (rows.text_columns.size() > (labelled ? 1 : 0))
            std::ranges::copy(rows.text_columns.back(), std::back_inserter(model.keys));
        if (team.rank == 0) return sink({rows.first_row, rows.bmus});
        check_spool(std::fwrite(rows.bmus.data(), rows.bmus.size_bytes(), 1, spool.get()) == 1);
    };
    const auto [errors, with_nodes] = tally(net, feed, {.placed = placed, .team = team});
    model.codebook = saved.to_vector();
    model.umatrix = umatrix.to_vector();
    model.streamed = feed.streamed();
    model.errors = errors;
    model.history.push_back(errors.quantization);
    relay(team, ends, spool.get(), sink);
    hits = summed(team, std::move(hits));
    model.keys = gathered(team, std::move(model.keys));
    if (team.size > 1)
        for (const Counts& own : gathered(team, std::vector(1, std::exchange(counts, {}))))
            for (const auto& label : own)
                for (const auto& count : label.second) counts[label.first][count.first] += count.second;

    // Weights that cannot be numbers of rows are shares of the rows that there are.
    const double total = std::accumulate(hits.begin(), hits.end(), 0.0);
    const bool weighted = weights.weight > 0;
    const double unit = weighted && (weights.highest < 1 || total > 0x1p53) ? total / model.samples : 1;
    for (const double weight : hits) model.hits.push_back(as_rows(weight / unit));
    if (weighted) model.node_weights = hits;
    store_labels(model, counts, unit);
    if (const std::int64_t blank = model.samples - with_nodes; blank > 0)
        model.notes.push_back(
            concat(blank, blank == 1 ? " row has" : " rows have", " no known value and no place on the map (BMU -1)"));

    const int kinds = static_cast<int>(std::min<std::size_t>(model.labels.size(), 21));
    const int clusters = model.options.clusters == 0 && kinds >= 2 && kinds <= 20 ? kinds : model.options.clusters;
    model.clusters = cluster(net, hits, team.rank == 0 ? std::min(clusters, net.grid.nodes()) : 1);
    model.check();
}

} // namespace tx::som::detail
