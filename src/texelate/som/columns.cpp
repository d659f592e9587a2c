#include <texelate/som/detail/columns.hpp>

#include <texelate/io/detail/spelling.hpp>
#include <texelate/plot/charts.hpp>

#include <cmath>

namespace tx::som::detail {
namespace {

std::size_t number_count(const Model& model) {
    std::size_t count = model.features.size() - target_features(model);
    for (const Categories& column : model.categories) count -= column.values.size();
    return count;
}

std::size_t place_among(const std::vector<std::string>& names, const std::string& name, const char* purpose) {
    if (const auto place = io::detail::find_name(names, name)) return *place;
    throw ArgumentError(concat("there is no column ", io::detail::shown(name), " to ", purpose, "; there are ",
                               io::detail::name_list(names)));
}

} // namespace

std::size_t target_features(const Model& model) {
    const bool training = !model.options.target.empty() && model.target.nodes.empty();
    return training ? std::max<std::size_t>(model.target.classes.size(), 1) : 0;
}

std::vector<ColumnSpan> columns_of(const Model& model) {
    std::vector<ColumnSpan> columns;
    std::size_t next = 0;
    for (const std::size_t numbers = number_count(model); next < numbers; ++next)
        columns.push_back({model.features[next], next});
    for (const Categories& column : model.categories)
        next += columns.emplace_back(ColumnSpan{column.column, next, column.values.size(), &column}).count;
    return columns;
}

std::vector<std::string> number_columns(const Model& model) {
    return {model.features.begin(), model.features.begin() + static_cast<std::ptrdiff_t>(number_count(model))};
}

std::vector<Transform> transforms_of(const Model& model) {
    std::vector<Transform> transforms(model.features.size());
    std::vector<std::string> names = number_columns(model);
    const std::size_t numbers = names.size();
    for (const Transform& transform : model.options.transforms)
        for (std::size_t i = 0; i < numbers && transform.column.empty(); ++i)
            if (std::ranges::count(model.dates, names[i]) == 0) transforms[i] = transform;
    if (!model.options.target.empty() && model.target.classes.empty()) names.push_back(model.options.target);
    for (const Transform& transform : model.options.transforms) {
        if (transform.column.empty()) continue;
        const std::size_t place = place_among(names, transform.column, "transform among those of numbers");
        if (place < numbers) transforms[place] = transform;
        if (place == numbers && target_features(model) > 0) transforms.back() = transform;
    }
    return transforms;
}

std::vector<double> weights_of(const Model& model) {
    std::vector<std::string> names;
    for (const ColumnSpan& column : columns_of(model)) names.emplace_back(column.name);
    if (!model.options.target.empty()) names.push_back(model.options.target);
    std::vector<double> weights(names.size(), 1);
    // A heavier target sorts the map by itself, and leaves too few nodes to tell the features apart.
    if (!model.options.target.empty()) weights.back() = 0.25;
    for (const ColumnWeight& given : model.options.column_weights)
        weights[place_among(names, given.column, "weight")] = given.weight;
    return weights;
}

bool has_steps(const Model& model) {
    const Options& o = model.options;
    return o.scaling == Scaling::robust || !o.transforms.empty() || !o.column_weights.empty() || !o.target.empty() ||
           !model.categories.empty() || o.reading.options.compensate || !o.reading.options.parse.empty() ||
           !model.dates.empty();
}

std::string value_text(const Model& model, std::size_t feature, double value, int digits) {
    if (std::ranges::count(model.dates, model.features[feature]) > 0) return io::detail::date_text(std::round(value));
    return digits > 0 ? plot::rounded(value, digits) : to_text(static_cast<float>(value));
}

std::string cell_text(const Model& model, const ColumnSpan& column, std::span<const float> row, int digits) {
    const std::span<const float> own = row.subspan(column.first, column.count);
    if (column.categories == nullptr) return value_text(model, column.first, own[0], digits);
    return column.categories->values[std::ranges::max_element(own) - own.begin()];
}

std::span<const float> node_values(const Model& model, int node) {
    return std::span(model.codebook).subspan(node * model.features.size(), model.features.size());
}

// "None" and "Na" would be missing in a column of numbers, but a dose or an element is a class.
bool is_unlabelled(std::string_view label, const Model& model) {
    if (model.options.reading.literal) return label.empty();
    label = io::detail::trimmed(label);
    const std::vector<std::string>& given = model.options.reading.options.missing;
    if (label == "Na" || io::detail::lowercase(label) == "none") return std::ranges::count(given, label) > 0;
    return io::detail::is_missing(label, given);
}

std::pair<double, std::string_view> label_order(std::string_view label) {
    double value = 0;
    return {io::detail::parse_plain(label, value) && std::isfinite(value) ? value : INFINITY, label};
}

std::string row_name(const std::vector<TablePart>& files, std::int64_t row) {
    for (const TablePart& file : files) {
        if (row < file.rows) return concat(file.name, ", row ", row + 1);
        row -= file.rows;
    }
    return concat("row ", row + 1);
}

} // namespace tx::som::detail
