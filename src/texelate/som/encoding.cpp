#include <texelate/som/detail/encoding.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/columns.hpp>
#include <texelate/som/detail/team.hpp>

#include <cmath>
#include <map>
#include <unordered_map>

namespace tx::som::detail {
namespace {

using io::detail::find_name;
using io::detail::shown;

/// Where a table has a column, of either kind.
struct Place {
    std::string name;
    bool text = false;
    std::size_t index = 0;

    std::string cell(const io::Tile& tile, std::int64_t row) const {
        if (text) return tile.text[index].at(row);
        const float value = tile.values[row * (tile.values.size() / tile.rows) + index];
        return std::isnan(value)                                      ? ""
               : std::abs(value) < 1e7f && value == std::floor(value) ? concat(std::lround(value))
                                                                      : to_text(value);
    }
};

std::optional<Place> find_column(const Table& table, const std::string& name) {
    std::vector<std::string> names = io::detail::text_names(table);
    names.insert(names.end(), table.names.begin(), table.names.end());
    const std::optional<std::size_t> place = find_name(names, name);
    if (!place) return std::nullopt;
    const bool text = *place < table.text.size();
    return Place{names[*place], text, text ? *place : *place - table.text.size()};
}

Place require_column(const Table& table, const std::string& name) {
    if (const std::optional<Place> place = find_column(table, name)) return *place;
    throw ShapeError(concat("the map needs a column ", shown(name), ", which the data lacks"));
}

/// What the spellings of one category share: "New York" and "NEW  YORK.", or "1" and "1.0". Digits may be a code, and
/// stay.
std::string category_key(std::string_view cell) {
    cell = io::detail::trimmed(cell);
    if (cell.size() > 2 && (cell.ends_with(".0") || cell.ends_with(",0")) &&
        io::detail::parse_real(cell.substr(0, cell.size() - 2)))
        cell.remove_suffix(2);
    std::vector<std::string_view> words;
    const std::string text = io::detail::folded(cell.substr(0, cell.size() - (cell.size() > 1 && cell.ends_with('.'))));
    io::detail::split_words(text, words);
    return tx::detail::joined(words, " ");
}

using Tally = std::map<std::string, std::int64_t>;

/// How often each of some columns has each value, in the whole team. It stops counting one that has far too many.
std::vector<Tally> tally_values(io::TileSource& source, const std::vector<Place>& places, const Model& model,
                                const Team& team) {
    std::vector<Tally> tallies(places.size());
    const auto open = [](const Tally& tally) { return tally.size() <= 2 * max_categories; };
    source.rewind();
    for (io::Tile tile;
         std::ranges::any_of(tallies, open) && source.read((1 << 18) / (source.columns() + 8) + 1, tile);)
        for (std::size_t i = 0; i < places.size(); ++i)
            for (std::int64_t row = 0; row < tile.rows && open(tallies[i]); ++row)
                if (std::string cell = places[i].cell(tile, row); !is_unlabelled(cell, model)) ++tallies[i][cell];
    std::vector<Tally> all(places.size());
    std::size_t next = 0;
    for (const Tally& own : gathered(team, std::move(tallies))) {
        for (const auto& [value, rows] : own) all[next % all.size()][value] += rows;
        ++next;
    }
    return broadcast(team, std::move(all));
}

/// The values in order. If `merged`, each has its commonest spelling.
std::vector<std::string> values_of(const Tally& tally, const std::string& column, bool merged, Model& model) {
    std::map<std::string, const Tally::value_type*> distinct;
    std::string remark;
    for (const Tally::value_type& entry : tally) {
        const auto [found, fresh] = distinct.emplace(merged ? category_key(entry.first) : entry.first, &entry);
        if (fresh) continue;
        remark = concat("in column ", shown(column), ", ", shown(found->second->first), " and ", shown(entry.first),
                        " count as one category, as do any others that differ only so");
        if (entry.second > found->second->second) found->second = &entry;
    }
    if (!remark.empty()) model.notes.push_back(remark);
    if (distinct.empty()) throw ArgumentError(concat("column ", shown(column), " has no values"));
    if (distinct.size() > max_categories || tally.size() > 2 * max_categories)
        throw LimitError(concat("column ", shown(column), " has over ", max_categories, " different values, which is ",
                                "the limit for categories and classes"));
    std::vector<std::string> values;
    values.reserve(distinct.size());
    for (const auto& entry : distinct) values.push_back(entry.second->first);
    std::ranges::sort(values, {}, [](const std::string& value) { return label_order(value); });
    return values;
}

void choose_target(Model& model, const Place& place, const Tally& tally) {
    Options& options = model.options;
    options.target = place.name;
    if (place.text && options.target_kind == TargetKind::numbers)
        throw ArgumentError(concat("the target ", shown(place.name), " holds text, not numbers"));
    const auto whole = [](const auto& entry) {
        return entry.first.find_first_not_of("-0123456789") > entry.first.size();
    };
    const bool guessed = !place.text && options.target_kind == TargetKind::automatic;
    const bool classes =
        guessed ? tally.size() <= 20 && std::ranges::all_of(tally, whole) : options.target_kind != TargetKind::numbers;
    options.target_kind = classes ? TargetKind::classes : TargetKind::numbers;
    if (!classes) return model.features.push_back(place.name);
    model.target.classes = values_of(tally, place.name, false, model);
    for (const std::string& name : model.target.classes) model.features.push_back(concat(place.name, '=', name));
    std::map<std::string, std::string_view> spellings;
    for (const std::string& name : model.target.classes) {
        const auto [other, fresh] = spellings.emplace(category_key(name), name);
        if (fresh || options.reading.literal) continue;
        model.notes.push_back(concat("the target's ", shown(other->second), " and ", shown(name),
                                     " are two classes; if they are one, spell them alike"));
        break;
    }
    if (options.label.empty()) options.label = place.name;
    if (guessed)
        model.notes.push_back(concat("the target holds only a few whole numbers, which are taken as classes; ",
                                     "give --numeric ", shown(place.name), " to predict a number"));
}

class EncodedSource final : public io::TileSource {
public:
    EncodedSource(io::TileSource& source, const Model& model, std::int64_t first_row)
        : source_(source), model_{.options = model.options}, header_(source.header()), first_row_(first_row),
          training_(target_features(model) > 0) {
        if (header_.dtype != DType::float32) throw TypeError("a map takes rows of float32");
        Table rest = header_;
        const auto take = [&](const std::string& name, const std::vector<std::string>& values) {
            Coded& column = coded_.emplace_back(Coded{require_column(header_, name), values.size()});
            for (const std::string& value : values) column.codes.emplace(value, column.codes.size());
            for (std::size_t i = 0; i < values.size(); ++i) column.loose_codes.emplace(category_key(values[i]), i);
            if (!column.place.text) std::erase(rest.names, column.place.name);
        };
        for (const Categories& column : model.categories) take(column.column, column.values);
        if (training_) take(model.options.target, model.target.classes);
        if (const auto target = find_column(header_, model.options.target); target && !target->text) {
            // Without names, a table that lacks the target has a feature in its place.
            if (header_.named || rest.names.size() > number_columns(model).size()) std::erase(rest.names, target->name);
            target_ = target;
            header_.text.push_back({target->name, {}});
        }
        const std::vector<std::int32_t> order = match_columns(model, rest);
        for (std::size_t i = 0, count = number_columns(model).size(); i < count; ++i)
            numbers_.push_back(source.header().find(rest.names[order.empty() ? i : order[i]]).value_or(0));
        header_.names = model.features;
        header_.named = model.named;
    }

    const Table& header() const override { return header_; }
    bool weighted() const override { return source_.weighted(); }

    std::int64_t rows() override {
        std::int64_t count = source_.rows();
        for (std::int64_t row = training_ ? count : 0; row-- > 0;) count -= is_left_out(row);
        return count;
    }

    void seek(std::int64_t row) override {
        for (next_ = 0; row > 0; ++next_) row -= !is_left_out(next_);
        source_.seek(next_);
    }

    bool read(std::int64_t count, io::Tile& tile) override {
        io::detail::clear_tile(tile, header_.text.size());
        const std::int64_t step = (1 << 18) / (source_.columns() + 8) + 1;
        while (tile.rows < count && source_.read(std::min(step, count - tile.rows), tile_))
            for (std::int64_t row = 0; row < tile_.rows; ++row)
                if (!is_left_out(next_++)) add_row(row, tile);
        tile.values = tile.storage;
        for (const std::string& note : source_.header().notes)
            if (std::ranges::count(header_.notes, note) == 0) header_.notes.push_back(note);
        return tile.rows > 0;
    }

private:
    /// A column of categories or classes, or with a count of 0 a target of numbers.
    struct Coded {
        Place place;
        std::size_t count = 0;
        std::unordered_map<std::string, std::size_t> codes{}, loose_codes{};
        bool noted = false;
    };

    bool is_left_out(std::int64_t row) const { return training_ && is_held_out(model_.options, first_row_ + row); }

    void add_row(std::int64_t row, io::Tile& tile) {
        const std::span<const float> own = tile_.values.subspan(row * source_.columns(), source_.columns());
        for (const std::int64_t column : numbers_) tile.storage.push_back(own[column]);
        for (Coded& column : coded_) {
            if (column.count == 0) {
                tile.storage.push_back(own[column.place.index]);
            } else {
                add_code(column, column.place.cell(tile_, row), tile.storage);
            }
        }
        if (!tile_.weights.empty()) tile.weights.push_back(tile_.weights[row]);
        for (std::size_t i = 0; i < tile_.text.size(); ++i) tile.text[i].push_back(tile_.text[i].at(row));
        if (target_) tile.text.back().push_back(target_->cell(tile_, row));
        ++tile.rows;
    }

    void add_code(Coded& column, const std::string& cell, std::vector<float>& values) {
        const auto exact = column.codes.find(cell);
        const bool missing = exact == column.codes.end() && is_unlabelled(cell, model_);
        values.resize(values.size() + column.count, missing ? NAN : 0);
        float* const own = &values[values.size() - column.count];
        if (missing) return;
        if (exact != column.codes.end()) {
            own[exact->second] = 1;
        } else if (const auto loose = column.loose_codes.find(category_key(cell)); loose != column.loose_codes.end()) {
            own[loose->second] = 1;
        } else if (!std::exchange(column.noted, true)) {
            header_.notes.push_back(concat("column ", shown(column.place.name), " has values that the map was not ",
                                           "trained on, such as ", shown(cell), "; they match none of its categories"));
        }
    }

    io::TileSource& source_;
    Model model_; // Only its options.
    Table header_;
    std::int64_t first_row_;
    bool training_;
    std::vector<std::int64_t> numbers_;
    std::vector<Coded> coded_;
    std::optional<Place> target_;
    io::Tile tile_;
    std::int64_t next_ = 0;
};

} // namespace

void choose_features(Model& model, io::TileSource& source, const Team& team) {
    Options& options = model.options;
    const Table& header = source.header();
    model.features = header.names;
    std::vector<Place> places;
    std::vector<std::string> wanted = std::exchange(options.categorical, {});
    if (!options.target.empty()) wanted.push_back(options.target);
    for (const std::string& name : wanted) {
        const Place place = require_column(header, name);
        if (std::ranges::count(places, place.name, &Place::name) > 0)
            throw ArgumentError(concat("column ", shown(name), " is asked for twice, as categories or as the target"));
        places.push_back(place);
        if (!place.text) std::erase(model.features, place.name);
    }
    for (const std::string& name : header.dates)
        if (std::ranges::count(model.features, name) > 0) model.dates.push_back(name);
    if (places.empty()) return;
    if (header.dtype != DType::float32) throw TypeError("a map takes rows of float32");

    const std::vector<Tally> tallies = tally_values(source, places, model, team);
    for (std::size_t i = 0; i < places.size() - !options.target.empty(); ++i) {
        const std::string& name = options.categorical.emplace_back(places[i].name);
        model.categories.push_back({name, values_of(tallies[i], name, !options.reading.literal, model)});
        for (const std::string& value : model.categories.back().values)
            model.features.push_back(concat(name, '=', value));
    }
    if (model.features.empty()) throw ShapeError("no column is left from which to predict the target");
    if (!options.target.empty()) choose_target(model, places.back(), tallies.back());
}

std::vector<std::int32_t> match_columns(const Model& model, const Table& table) {
    const bool by_name = model.named && table.named;
    if (table.names == model.features) return {};
    const std::vector<std::string> wanted = number_columns(model);
    if (wanted.empty() || (!by_name && table.names.size() == wanted.size())) return {};
    if (!by_name)
        throw ShapeError(concat("the map has ", wanted.size(), " features and the data has ", table.columns(),
                                " number columns, with no names on both sides to match them by"));
    std::unordered_map<std::string_view, std::size_t> places;
    for (const std::string& name : table.names) places.emplace(name, places.size());
    std::vector<std::int32_t> columns;
    for (const std::string& name : wanted) {
        const auto place = places.contains(name) ? places[name] : find_name(table.names, name);
        // One column cannot stand for both "x" and "X".
        if (!place || (table.names[*place] != name && std::ranges::count(wanted, table.names[*place]) > 0))
            throw ShapeError(concat("the map needs a number column '", name, "', which the data lacks"));
        columns.push_back(static_cast<std::int32_t>(*place));
    }
    return columns;
}

bool is_held_out(const Options& options, std::int64_t row) {
    // The multiples of the golden ratio spread evenly, so a table that is sorted by class gives up a share of each.
    const std::uint64_t turn = (row + 1 + options.seed) * 0x9E37'79B9'7F4A'7C15;
    return !options.target.empty() && static_cast<double>(turn >> 11) * 0x1p-53 < options.holdout;
}

bool needs_encoding(const Model& model, const Table& table) {
    const bool has_target = !model.options.target.empty() && !table.named && table.find(model.options.target);
    return table.names != model.features && (!model.categories.empty() || has_target);
}

std::unique_ptr<io::TileSource> encoded(io::TileSource& source, const Model& model, std::int64_t first_row) {
    return std::make_unique<EncodedSource>(source, model, first_row);
}

void split_target(Model& model) {
    const std::size_t all = model.features.size(), own = all - target_features(model);
    std::vector<float> codebook;
    for (std::size_t i = 0; i < model.codebook.size(); ++i) {
        // Rounding may leave a share just outside its range.
        const bool share = i % all >= own && !model.target.classes.empty();
        const float value = model.codebook[i];
        (i % all < own ? codebook : model.target.nodes).push_back(share ? std::clamp(value, 0.0f, 1.0f) : value);
    }
    model.codebook = std::move(codebook);
    model.features.resize(own);
    for (std::vector<float>* each : {&model.offsets, &model.scales, &model.origins})
        each->resize(std::min(each->size(), own));
}

} // namespace tx::som::detail
