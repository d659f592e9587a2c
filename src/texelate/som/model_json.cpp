// model.json. docs/som.md lists its members; a change that older readers cannot follow needs a new format_version.
#include <texelate/som/detail/folder.hpp>

#include <texelate/core/json.hpp>
#include <texelate/io/detail/text_source.hpp>
#include <texelate/som/settings.hpp>

namespace tx::som::detail {
namespace {

using tx::detail::Json;

/// What the arrays beside model.json must come to. Either may be absent.
struct Checksums {
    std::optional<std::uint32_t> codebook, bmus;
};

/// Takes each member in turn, to write it or to read it, so that the two cannot drift apart.
template <class M, class Visit> void each_member(M& model, const Visit& visit) {
    auto& options = model.options;
    visit("title", options.title);
    each_setting(options, [&](const Setting& setting, auto& value) { visit(setting.name.c_str(), value); });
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
    visit("codebook_crc32", checksums.codebook);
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
}

template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;

template <class T> Json as_json(const T& value) {
    if constexpr (is_optional<T>) {
        return value ? as_json(*value) : Json();
    } else if constexpr (std::same_as<T, char>) {
        return std::string(1, value);
    } else if constexpr (std::same_as<T, io::Format>) {
        return io::detail::format_name(value);
    } else if constexpr (std::is_enum_v<T>) {
        return name_of(value);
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
    std::string text =
        concat("{\n  \"format_version\": ", format_version, ",\n  \"features\": ", model.features.size());
    const auto write = [&](const char* key, const auto& value) {
        text += concat(",\n  \"", key, "\": ", tx::detail::json_text(as_json(value)));
    };
    each_member(model, write);
    if (!bmus_crc && !model.bmus.empty()) bmus_crc = checksum(bytes_of<std::int32_t>(model.bmus));
    const Checksums checksums{checksum(bytes_of<float>(model.codebook)), bmus_crc};
    each_optional_member(model, checksums, [&]<class T>(const char* key, const T& value) {
        if (value != T{}) write(key, value);
    });
    return text + "\n}\n";
}

Model parse_model_json(std::string_view text, const std::function<void(Model&)>& add_arrays) {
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
    if (version != format_version)
        throw ArgumentError(concat("its format_version is ", version, ", and this Texelate reads ", format_version));
    Model model;
    Checksums expected;
    each_member(model, read);
    each_optional_member(model, expected, [&](const char* key, auto& value) {
        if (json.contains(key)) read(key, value);
    });
    add_arrays(model);
    const auto verify = [](const char* part, std::optional<std::uint32_t> crc, std::string_view bytes) {
        if (crc && !bytes.empty() && crc != checksum(bytes))
            throw ArgumentError(concat(part, ".npy is damaged: its values do not match the checksum \"", part,
                                       "_crc32\" in model.json"));
    };
    verify("codebook", expected.codebook, bytes_of<float>(model.codebook));
    verify("bmus", expected.bmus, bytes_of<std::int32_t>(model.bmus));
    model.check();
    return model;
}

} // namespace tx::som::detail
