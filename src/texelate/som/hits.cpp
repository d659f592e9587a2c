#include <texelate/som/detail/hits.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/detail/cell.hpp>
#include <texelate/som/detail/team.hpp>

#include <fast_float/fast_float.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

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
    hits_ = summed(team, std::move(hits_));
    for (const auto& counts : gathered(team, std::vector(1, std::exchange(counts_, {}))))
        for (const auto& label : counts)
            for (const auto& count : label.second) counts_[label.first][count.first] += count.second;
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
    // Negated, the weights sort with the heaviest first, and then in the labels' order.
    using Label = std::pair<double, std::string_view>;
    std::vector<std::set<std::pair<double, Label>>> heaviest(hits_.size());
    for (const auto& label : counts_) {
        if (is_unlabelled(label.first, model)) continue;
        for (const auto& count : label.second) {
            auto& top = heaviest[count.first];
            top.emplace(-count.second, label_order(label.first));
            if (top.size() > 5) top.erase(std::prev(top.end()));
        }
    }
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
        std::vector<LabelCount>& counts = model.node_labels.emplace_back();
        for (const auto& [weight, label] : top) counts.push_back({numbers[label], as_rows(-weight / unit)});
    }
}

} // namespace tx::som::detail
