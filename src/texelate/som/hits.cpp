#include <texelate/som/detail/hits.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/detail/cell.hpp>

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstring>
#include <numeric>

namespace tx::som::detail {
namespace {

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

} // namespace

void HitTally::add(std::span<const std::int32_t> bmus, std::span<const float> weights,
                   std::span<const std::string> labels) {
    for (std::size_t i = 0; i < bmus.size(); ++i) {
        const double weight = weights.empty() ? 1 : weights[i];
        if (bmus[i] < 0 || weight == 0) continue;
        hits_[bmus[i]] += weight;
        if (!labels.empty() && !labels[i].empty()) counts_[labels[i]][bmus[i]] += weight;
    }
}

void HitTally::gather(const Team& team) {
    team.sum(hits_);
    struct Entry {
        std::int64_t node;
        double weight;
        /// The length of the label, which follows.
        std::size_t length;
    };
    std::string own;
    for (const auto& label : counts_) {
        for (const auto& count : label.second) {
            const Entry entry{count.first, count.second, label.first.size()};
            own.append(reinterpret_cast<const char*>(&entry), sizeof entry).append(label.first);
        }
    }
    counts_.clear();
    for (const std::string& bytes : team.gather(own)) {
        Entry entry{};
        for (std::size_t at = 0; at < bytes.size(); at += sizeof entry + entry.length) {
            std::memcpy(&entry, &bytes[at], sizeof entry);
            counts_[bytes.substr(at + sizeof entry, entry.length)][entry.node] += entry.weight;
        }
    }
}

std::vector<std::string> HitTally::store(Model& model, std::optional<double> heaviest) const {
    // Weights that cannot be numbers of rows are shares of the rows that there are.
    const double total = std::accumulate(hits_.begin(), hits_.end(), 0.0);
    const double unit = heaviest && (*heaviest < 1 || total > 0x1p53) ? total / model.samples : 1;
    for (const double weight : hits_) model.hits.push_back(as_rows(weight / unit));
    if (heaviest) model.node_weights = hits_;
    store_labels(model, unit);
    std::vector<std::string> remarks;
    for (const auto& label : counts_)
        if (is_unlabelled(label.first, model) && !io::detail::trimmed(label.first).empty())
            remarks.push_back(concat("rows with the label ", io::detail::shown(label.first), " count as unlabelled"));
    std::ranges::sort(remarks);
    return remarks;
}

void HitTally::store_labels(Model& model, double unit) const {
    std::vector<std::pair<double, std::string_view>> sorted;
    for (const auto& label : counts_)
        if (!is_unlabelled(label.first, model)) sorted.push_back(label_order(label.first));
    if (sorted.empty()) return;
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::vector<std::pair<std::int32_t, double>>> heaviest(hits_.size());
    for (std::int32_t label = 0; label < std::ssize(sorted); ++label) {
        for (const auto& count : counts_.at(std::string(sorted[label].second))) {
            auto& top = heaviest[count.first];
            const auto lighter = [&](const auto& other) { return other.second < count.second; };
            top.insert(std::find_if(top.begin(), top.end(), lighter), {label, count.second});
            if (top.size() > 5) top.pop_back();
        }
    }
    for (const auto& top : heaviest) {
        std::vector<LabelCount>& counts = model.node_labels.emplace_back();
        for (const auto& [label, weight] : top) counts.push_back({label, as_rows(weight / unit)});
    }
    // Only the labels that some node lists are kept, as a column of names may have one for every row.
    std::vector<std::int32_t> numbers(sorted.size(), -1);
    for (const auto& top : model.node_labels)
        for (const LabelCount& count : top) numbers[count.label] = 0;
    for (std::size_t label = 0; label < sorted.size(); ++label) {
        if (numbers[label] < 0) continue;
        numbers[label] = model.labels.size();
        model.labels.emplace_back(sorted[label].second);
    }
    for (auto& top : model.node_labels)
        for (LabelCount& count : top) count.label = numbers[count.label];
}

} // namespace tx::som::detail
