#include <texelate/som/detail/labels.hpp>

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <cstring>

namespace tx::som::detail {
namespace {

/// Puts numbers first and by value, so that 10 follows 9.
std::pair<double, std::string_view> label_order(std::string_view label) {
    double value = 0;
    const auto parsed = fast_float::from_chars(label.data(), label.data() + label.size(), value);
    return {parsed.ptr == label.data() + label.size() && std::isfinite(value) ? value : INFINITY, label};
}

} // namespace

void LabelTally::add(const Placed& rows) {
    for (std::size_t i = 0; i < rows.text.size(); ++i)
        if (rows.bmus[i] >= 0 && !rows.text[i].empty()) ++counts_[rows.text[i]][rows.bmus[i]];
}

void LabelTally::gather(const Team& team) {
    using Entry = std::array<std::int64_t, 3>; // A node, a count, and the length of the label that follows.
    std::string own;
    for (const auto& label : counts_) {
        for (const auto& count : label.second) {
            const Entry entry{count.first, count.second, std::ssize(label.first)};
            own.append(reinterpret_cast<const char*>(entry.data()), sizeof entry).append(label.first);
        }
    }
    counts_.clear();
    for (const std::string& bytes : team.gather(own)) {
        Entry entry{};
        for (std::size_t at = 0; at < bytes.size(); at += sizeof entry + entry[2]) {
            std::memcpy(entry.data(), &bytes[at], sizeof entry);
            counts_[bytes.substr(at + sizeof entry, entry[2])][entry[0]] += entry[1];
        }
    }
}

void LabelTally::store(Model& model) const {
    if (counts_.empty()) return;
    std::vector<std::pair<double, std::string_view>> sorted;
    for (const auto& label : counts_) sorted.push_back(label_order(label.first));
    std::sort(sorted.begin(), sorted.end());
    model.node_labels.assign(model.grid().nodes(), {});
    for (std::int32_t label = 0; label < std::ssize(sorted); ++label) {
        for (const auto& count : counts_.at(std::string(sorted[label].second))) {
            std::vector<LabelCount>& top = model.node_labels[count.first];
            const auto fewer = [&](const LabelCount& other) { return other.rows < count.second; };
            top.insert(std::find_if(top.begin(), top.end(), fewer), {label, count.second});
            if (top.size() > 5) top.pop_back();
        }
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
