// model.json. docs/som.md lists its members; a change that older readers cannot follow needs a new format_version.
#include <texelate/som/detail/folder.hpp>

#include <texelate/core/json.hpp>
#include <texelate/io/detail/text_source.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/som/settings.hpp>

namespace tx::som::detail {
namespace {

using tx::detail::Json;

/// What the arrays beside model.json must come to. Any may be absent.
struct Checksums {
    std::array<std::optional<std::uint32_t>, std::size(node_arrays)> nodes{};
    std::optional<std::uint32_t> bmus{};
};

/// Takes each member in turn, to write it or to read it, so that the two cannot drift apart.
template <class M, class Visit> void each_member(M& model, const Visit& visit) {
    auto& options = model.options;
    visit("title", options.title);
    each_setting(options, [&](const Setting& setting, auto& value) {
        if (!setting.optional) visit(setting.name.c_str(), value);
    });
    visit("label", options.label);
    visit("samples", model.samples);
    visit("quantization_error", model.errors.quantization);
    visit("topographic_error", model.errors.topographic);
    visit("history", model.history);
    visit("notes", model.notes);
    visit("named", model.named);
    visit("first_index", model.first_index);
    visit("feature_names", model.features);
    visit("offsets", model.offsets);
    visit("scales", model.scales);
    visit("labels", model.labels);
    visit("node_umatrix", model.umatrix);
    visit("node_hits", model.hits);
    visit("node_clusters", model.clusters);
    visit("node_labels", model.node_labels);
}

/// The same for the members that a model may lack. They are written only if they differ from their defaults.
template <class M, class C, class Visit> void each_optional_member(M& model, C& checksums, const Visit& visit) {
    auto& read = model.options.reading.options;
    each_setting(model.options, [&](const Setting& setting, auto& value) {
        if (setting.optional) visit(setting.name.c_str(), value);
    });
    for (std::size_t i = 0; i < std::size(node_arrays); ++i)
        visit(concat(node_arrays[i].name, "_crc32").c_str(), checksums.nodes[i]);
    visit("bmus_crc32", checksums.bmus);
    visit("origins", model.origins);
    visit("node_weights", model.node_weights);
    visit("row_keys", model.keys);
    visit("read_keep_empty_rows", read.keep_empty_rows);
    visit("read_missing", read.missing);
    visit("read_columns", read.columns);
    visit("read_ignore", read.ignore);
    visit("read_numeric", read.numeric);
    visit("read_width", model.options.reading.width);
    visit("read_fingerprint", model.options.reading.fingerprint);
    visit("read_format", read.format);
    visit("read_encoding", read.encoding);
    visit("read_delimiter", read.delimiter);
    visit("read_decimal", read.decimal);
    visit("read_header", read.header);
    visit("read_skip_lines", read.skip_lines);
    visit("read_skip_units", read.skip_units);
    visit("read_skip_footer", read.skip_footer);
    visit("read_sheet", read.sheet);
    visit("read_compensate", read.compensate);
    visit("read_parse", read.parse);
    visit("read_date_order", read.date_order);
    visit("categories", model.categories);
    visit("dates", model.dates);
    visit("transforms", model.options.transforms);
    visit("column_weights", model.options.column_weights);
    visit("target", model.options.target);
    if (!model.options.target.empty()) visit("holdout", model.options.holdout);
    visit("prediction", model.target);
    visit("id", model.options.id);
    visit("files", model.files);
    visit("node_files", model.by_file);
    visit("node_all_labels", model.by_label);
    visit("cluster_scores", model.cluster_scores);
    visit("odd_rows", model.odd_rows);
    visit("distances", model.distances);
}

template <class T, class Record>
concept is_a = std::same_as<std::remove_const_t<T>, Record>;

// The members of the records that are objects in the file.
void each_field(is_a<Categories> auto& x, const auto& visit) { visit("column", x.column), visit("values", x.values); }
void each_field(is_a<ColumnWeight> auto& x, const auto& visit) { visit("column", x.column), visit("weight", x.weight); }
void each_field(is_a<TablePart> auto& x, const auto& visit) { visit("name", x.name), visit("rows", x.rows); }
void each_field(is_a<Breakdown> auto& x, const auto& visit) { visit("names", x.names), visit("nodes", x.nodes); }
void each_field(is_a<Target> auto& x, const auto& visit) {
    visit("classes", x.classes), visit("held_out", x.held_out), visit("score", x.score), visit("error", x.error);
    visit("nodes", x.nodes);
}
void each_field(is_a<ClusterScore> auto& x, const auto& visit) {
    visit("clusters", x.clusters), visit("davies_bouldin", x.davies_bouldin), visit("explained", x.explained);
}
void each_field(is_a<OddRow::Reason> auto& x, const auto& visit) {
    visit("column", x.column), visit("value", x.value), visit("usual", x.usual);
}
void each_field(is_a<OddRow> auto& x, const auto& visit) {
    visit("row", x.row), visit("id", x.id), visit("node", x.node), visit("distance", x.distance);
    visit("reasons", x.reasons);
}

template <class T>
concept has_fields = requires(T value) {
    each_field(value, 0);
};
template <class T> constexpr bool is_list = false;
template <class T> constexpr bool is_list<std::vector<T>> = true;

template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;

template <class T> Json as_json(const T& value) {
    if constexpr (is_optional<T>) {
        return value ? as_json(*value) : Json();
    } else if constexpr (std::same_as<T, char>) {
        return std::string(1, value);
    } else if constexpr (std::same_as<T, io::Format>) {
        return io::detail::format_name(value);
    } else if constexpr (std::same_as<T, io::DateOrder>) {
        return io::detail::date_order_name(value);
    } else if constexpr (std::is_enum_v<T>) {
        return name_of(value);
    } else if constexpr (std::same_as<T, Transform>) {
        return transform_text(value);
    } else if constexpr (std::same_as<T, DistanceBin>) {
        return {value.lowest, value.highest, value.rows};
    } else if constexpr (has_fields<T>) {
        Json object;
        each_field(value, [&](const char* key, const auto& field) { object[key] = as_json(field); });
        return object;
    } else if constexpr (is_list<T>) {
        Json list = Json::array();
        for (const auto& item : value) list.push_back(as_json(item));
        return list;
    } else {
        return value;
    }
}

template <class T> void read_json(const Json& json, T& value) {
    if constexpr (std::same_as<T, bool> || std::same_as<T, std::string> || std::floating_point<T>) {
        value = json.get<T>();
    } else if constexpr (is_optional<T>) {
        read_json(json, value.emplace());
    } else if constexpr (std::same_as<T, char>) {
        value = json.get<std::string>().at(0);
    } else if constexpr (std::same_as<T, io::Format>) {
        value = io::parse_format(json.get<std::string>());
    } else if constexpr (std::same_as<T, io::DateOrder>) {
        value = io::parse_date_order(json.get<std::string>());
    } else if constexpr (std::same_as<T, Transform>) {
        value = parse_transform(json.get<std::string>());
    } else if constexpr (std::same_as<T, DistanceBin>) {
        read_json(json.at(0), value.lowest), read_json(json.at(1), value.highest), read_json(json.at(2), value.rows);
    } else if constexpr (has_fields<T>) {
        each_field(value, [&](const char* key, auto& field) { read_json(json.at(key), field); });
    } else if constexpr (std::is_enum_v<T>) {
        value = parse<T>(json.get<std::string>());
    } else if constexpr (std::integral<T>) {
        if (!json.is_number_unsigned() || !std::in_range<T>(json.get<std::uint64_t>()))
            throw ArgumentError("it is not a whole number within range");
        value = json.get<T>();
    } else if constexpr (std::same_as<T, LabelCount>) {
        read_json(json.at(0), value.label);
        read_json(json.at(1), value.rows);
    } else {
        if (!json.is_array()) throw ArgumentError("it is not a list");
        for (const Json& item : json) read_json(item, value.emplace_back());
    }
}

} // namespace

std::string model_json(const Model& model, std::optional<std::uint32_t> bmus_crc) {
    const int version = has_steps(model) ? format_version_with_steps : format_version;
    std::string text = concat("{\n  \"format_version\": ", version, ",\n  \"features\": ", model.features.size());
    const auto write = [&](const char* key, const auto& value) {
        text += concat(",\n  \"", key, "\": ", tx::detail::json_text(as_json(value)));
    };
    each_member(model, write);
    if (!bmus_crc && !model.bmus.empty()) bmus_crc = checksum(bytes_of<std::int32_t>(model.bmus));
    Checksums checksums{.bmus = bmus_crc};
    for (std::size_t i = 0; i < std::size(node_arrays); ++i)
        if (const auto& values = model.*node_arrays[i].values; !values.empty())
            checksums.nodes[i] = checksum(bytes_of<float>(values));
    each_optional_member(model, checksums, [&]<class T>(const char* key, const T& value) {
        // The method also marks a folder whose tables and newer pictures are its own.
        if (value != T{} || std::same_as<T, ClusterMethod> || key == std::string_view("holdout")) write(key, value);
    });
    return text + "\n}\n";
}

Model parse_model_json(std::string_view text,
                       const std::function<void(Model&, const std::vector<NodeArray>&)>& add_arrays) {
    const Json json = Json::parse(text, nullptr, false);
    if (!json.is_object()) throw ArgumentError("it is not a JSON object");
    const auto read = [&](const char* key, auto& value) {
        if (!json.contains(key)) throw ArgumentError(concat("it has no \"", key, '"'));
        try {
            read_json(json.at(key), value);
        } catch (const std::exception& error) {
            throw ArgumentError(concat('"', key, "\" is wrong: ", error.what()));
        }
    };
    int version = 0;
    read("format_version", version);
    if (version != format_version && version != format_version_with_steps)
        throw ArgumentError(concat("its format_version is ", version, ", and this Texelate reads 1 and 2"));
    Model model;
    Checksums expected;
    each_member(model, read);
    each_optional_member(model, expected, [&](const char* key, auto& value) {
        if (json.contains(key)) read(key, value);
    });
    for (const Categories& column : model.categories) model.options.categorical.push_back(column.column);
    if (!model.options.target.empty())
        model.options.target_kind = model.target.classes.empty() ? TargetKind::numbers : TargetKind::classes;
    std::vector<NodeArray> arrays;
    for (std::size_t i = 0; i < std::size(node_arrays); ++i)
        if (i == 0 || expected.nodes[i]) arrays.push_back(node_arrays[i]);
    add_arrays(model, arrays);
    const auto verify = [](const char* part, std::optional<std::uint32_t> crc, std::string_view bytes) {
        if (crc && !bytes.empty() && crc != checksum(bytes))
            throw ArgumentError(concat(part, ".npy is damaged: its values do not match the checksum \"", part,
                                       "_crc32\" in model.json"));
    };
    for (std::size_t i = 0; i < std::size(node_arrays); ++i)
        verify(node_arrays[i].name, expected.nodes[i], bytes_of<float>(model.*node_arrays[i].values));
    verify("bmus", expected.bmus, bytes_of<std::int32_t>(model.bmus));
    model.check();
    return model;
}

} // namespace tx::som::detail
