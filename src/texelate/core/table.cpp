#include <texelate/core/table.hpp>

#include <algorithm>

namespace tx {

std::optional<std::int64_t> Table::find(std::string_view name) const {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
}

const TextColumn* Table::find_text(std::string_view name) const {
    for (const TextColumn& column : text)
        if (column.name == name) return &column;
    return nullptr;
}

std::vector<std::string> numbered_names(std::int64_t columns) {
    std::vector<std::string> names;
    names.reserve(columns);
    for (std::int64_t i = 1; i <= columns; ++i) names.push_back(std::to_string(i));
    return names;
}

} // namespace tx
