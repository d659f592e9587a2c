#include "places.hpp"

#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/columns.hpp>

#include <cmath>

namespace tx::cli {

PlaceWriter::PlaceWriter(const som::Model& model, const Table& header, std::size_t ids)
    : model_(model), ids_(io::detail::text_names(header)), text_columns_(ids_.size()), ends_(header.parts) {
    ids_.resize(std::min(ids, ids_.size()));
    for (std::size_t i = 1; i < ends_.size(); ++i) ends_[i].rows += ends_[i - 1].rows;
}

void PlaceWriter::keep_columns(std::unique_ptr<io::TileSource> cells, bool impute) {
    cells_ = std::move(cells);
    const Table& header = cells_->header();
    ids_ = io::detail::text_names(header);
    ids_.erase(ids_.begin(), ids_.begin() + static_cast<std::ptrdiff_t>(text_columns_));
    if (!impute) return;
    for (const som::detail::ColumnSpan& column : som::detail::columns_of(model_)) {
        const bool by_name = model_.named && header.named;
        const std::size_t number =
            by_name ? io::detail::find_name(header.names, column.name).value_or(0) : column.first;
        const auto cell =
            io::detail::find_name(ids_, column.categories != nullptr ? column.name : header.names.at(number));
        if (cell) fillable_.push_back({column, text_columns_ + *cell, number});
    }
}

std::string PlaceWriter::heading() const {
    std::string text;
    for (const std::string& id : ids_) text += io::csv_field(id) + ',';
    const auto add = [&](std::string name, bool present = true) {
        while (cells_ && io::detail::find_name(ids_, name))
            name.insert(0, "som_"); // The user's columns keep their names.
        if (present) text += name + ',';
    };
    add("sample", ids_.empty());
    for (const char* name : {"bmu", "row", "col", "distance"}) add(name);
    add("label", !model_.labels.empty());
    for (const char* name : {"cluster", "known", "outlier"}) add(name);
    add("prediction", !model_.options.target.empty());
    add("file", !ends_.empty());
    text.back() = '\n';
    return text;
}

std::string PlaceWriter::own_cells(int node) {
    if (next_ == tile_.rows) {
        next_ = 0;
        if (!cells_->read((1 << 16) / std::ssize(ids_) + 1, tile_))
            throw FileError("the table has become shorter while it was read");
    }
    const std::int64_t row = next_++;
    for (const Fillable& place : fillable_) {
        std::string& cell = tile_.text[place.cell][row];
        const som::Categories* const categories = place.column.categories;
        const bool missing = categories == nullptr ? std::isnan(tile_.values[row * cells_->columns() + place.number])
                                                   : som::detail::is_unlabelled(cell, model_) &&
                                                         std::ranges::count(categories->values, cell) == 0;
        if (!missing || node < 0) continue;
        cell = som::detail::cell_text(model_, place.column, som::detail::node_values(model_, node));
        ++imputed_;
    }
    std::string text;
    for (std::size_t i = text_columns_; i < tile_.text.size(); ++i) text += io::csv_field(tile_.text[i][row]) + ',';
    return text;
}

const std::string& PlaceWriter::file_of(std::int64_t row) const {
    return std::ranges::upper_bound(ends_.begin(), ends_.end() - 1, row, {}, &TablePart::rows)->name;
}

void PlaceWriter::write(io::FileWriter& file, const som::Placed& rows) {
    std::string text = rows.first_row == 0 ? heading() : "";
    for (std::int64_t i = 0; i < std::ssize(rows.bmus); ++i) {
        const int node = rows.bmus[i], cols = model_.grid().cols;
        if (cells_) text += own_cells(node);
        if (ids_.empty()) text += concat(rows.first_row + i, ',');
        for (std::size_t id = 0; id < ids_.size() && !cells_; ++id)
            text += io::csv_field(rows.text_columns[id][i]) + ',';
        text += node < 0 ? "-1,,,," : concat(node, ',', node / cols, ',', node % cols, ',', rows.distances[i], ',');
        if (!model_.labels.empty()) text += io::csv_field(model_.label_of(node)) + ',';
        const auto outlier = static_cast<float>(model_.outlier(rows.distances[i]));
        text += concat(node < 0 ? "" : concat(model_.clusters[node]), ',', rows.known[i], ',',
                       std::isnan(outlier) ? "" : to_text(outlier));
        if (!model_.options.target.empty()) text += ',' + io::csv_field(model_.prediction(node));
        if (!ends_.empty()) text += ',' + io::csv_field(file_of(rows.first_row + i));
        text += '\n';
        if (text.size() > 1 << 20) file.write(std::exchange(text, {}));
    }
    file.write(text);
}

void PlaceWriter::list(detail::Json& json, const som::Placed& rows) const {
    const auto add = [](detail::Json& to, const auto& items, const auto& value) {
        for (const auto& item : items) to.push_back(value(item));
    };
    const som::Target& target = model_.target;
    add(json["bmus"], rows.bmus, std::identity{});
    add(json["bmu_rows"], rows.bmus, [&](int node) { return node < 0 ? -1 : node / model_.grid().cols; });
    add(json["bmu_cols"], rows.bmus, [&](int node) { return node < 0 ? -1 : node % model_.grid().cols; });
    add(json["distances"], rows.distances, std::identity{});
    add(json["clusters"], rows.bmus, [&](int node) { return node < 0 ? -1 : model_.clusters[node]; });
    if (!model_.labels.empty()) add(json["labels"], rows.bmus, [&](int node) { return model_.label_of(node); });
    add(json["known"], rows.known, std::identity{});
    add(json["outliers"], rows.distances, [&](float distance) { return static_cast<float>(model_.outlier(distance)); });
    if (!target.classes.empty()) add(json["predictions"], rows.bmus, [&](int node) { return model_.prediction(node); });
    if (target.classes.empty() && !target.nodes.empty())
        add(json["predictions"], rows.bmus, [&](int node) { return node < 0 ? NAN : target.nodes[node]; });
    for (std::int64_t i = 0; !ends_.empty() && i < std::ssize(rows.bmus); ++i)
        json["files"].push_back(file_of(rows.first_row + i));
    for (std::size_t i = 0; i < ids_.size() && !cells_; ++i)
        add(json["ids"][ids_[i]], rows.text_columns[i], std::identity{});
}

} // namespace tx::cli
