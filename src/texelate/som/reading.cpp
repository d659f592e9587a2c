// Opening tables for a map. What a column means holds for every file, but a layout is sure only for the training file.
#include <texelate/som/som.hpp>

#include <texelate/io/detail/text_source.hpp>
#include <texelate/som/detail/folder.hpp>

#include <filesystem>

namespace tx::som {
namespace {

using Source = std::unique_ptr<io::TileSource>;
using io::detail::Input;
using io::detail::open_input;

std::string fingerprint_of(const Input& input) {
    constexpr std::int64_t part = 1 << 16;
    const std::string ends = input.text(0, part) + input.text(std::max<std::int64_t>(input.size() - part, 0), part);
    return concat(input.size(), '-', detail::checksum(ends));
}

/// What `open` gives for the arguments, or null if the file cannot be read that way.
Source tried(const auto& open, const auto&... arguments) {
    try {
        return open(arguments...);
    } catch (const FileError&) {
        return nullptr;
    }
}

bool states_layout(const io::ReadOptions& o) {
    return o.format != io::Format::automatic || o.delimiter || o.decimal || o.header || o.skip_lines || o.skip_units ||
           o.skip_footer || !o.encoding.empty();
}

/// The options, with the training file's layout wherever they are silent.
io::ReadOptions with_layout(io::ReadOptions given, const io::ReadOptions& kept) {
    if (given.format == io::Format::automatic) given.format = kept.format;
    if (!given.delimiter) given.delimiter = kept.delimiter;
    if (!given.decimal) given.decimal = kept.decimal;
    if (!given.header) given.header = kept.header;
    if (!given.skip_lines) given.skip_lines = kept.skip_lines;
    if (!given.skip_units) given.skip_units = kept.skip_units;
    if (!given.skip_footer) given.skip_footer = kept.skip_footer;
    if (given.encoding.empty()) given.encoding = kept.encoding;
    return given;
}

/// The options without any choice of columns.
io::ReadOptions unchosen(io::ReadOptions options) {
    options.columns = options.ignore = options.text = options.numeric = {};
    options.weight.clear();
    return options;
}

/// The number columns that there are to choose from, or 0 if the file cannot be read without a choice.
std::int64_t width_of(const Input& input, const io::ReadOptions& options) {
    const Source all = tried(open_input, input, unchosen(options));
    return all ? all->columns() : 0;
}

/// The options that read the model's features, in its order, and nothing else.
io::ReadOptions only_features(const Model& model, io::ReadOptions options) {
    options.columns = model.features;
    if (options.numeric.empty()) options.numeric = model.options.reading.options.numeric;
    return options;
}

Source open_by_name(const Model& model, const Input& input, const io::ReadOptions& options) {
    // Columns that the map does not use need not make sense, so try without them first.
    const io::ReadOptions narrow = only_features(model, options);
    if (Source named = tried(open_input, input, narrow); named && named->header().named) return named;
    Source whole = open_input(input, options);
    return whole->header().named ? open_input(input, narrow) : std::move(whole);
}

/// Here the features' names are their places in the training file.
Source open_by_position(const Model& model, const Input& input, const io::ReadOptions& options, bool same_file) {
    const io::ReadOptions& kept = model.options.reading.options;
    const io::ReadOptions narrow = only_features(model, options);
    const std::int64_t features = std::ssize(model.features);
    Source whole = tried(open_input, input, options);
    if (whole && whole->header().names == model.features && kept.numeric.empty()) return whole;
    if (same_file) return open_input(input, narrow);
    if (!kept.columns.empty() || !kept.ignore.empty() || !kept.numeric.empty()) {
        // A file that is as wide as the training file was has the same columns.
        io::ReadOptions again = narrow;
        again.columns = kept.columns;
        if (again.ignore.empty()) again.ignore = kept.ignore;
        const bool lacking = !whole || whole->columns() < features;
        if (lacking || width_of(input, options) == model.options.reading.width)
            if (Source chosen = tried(open_input, input, again); chosen && chosen->columns() == features) return chosen;
    }
    if (!whole) whole = open_input(input, options);
    // Otherwise the places apply if this file's numbers end where the features did.
    const std::int64_t last = std::atoll(model.features.back().c_str());
    const bool alike = whole->columns() == last || (whole->columns() == last + 1 && !model.options.label.empty());
    return alike && whole->columns() > features ? open_input(input, narrow) : std::move(whole);
}

Source open_features(const Model& model, const Input& input, const io::ReadOptions& options, bool same_file) {
    if (!options.columns.empty()) return open_input(input, options);
    return model.named ? open_by_name(model, input, options) : open_by_position(model, input, options, same_file);
}

} // namespace

Source open_to_train(const std::string& path, io::ReadOptions read, Options& options) {
    const Input input = Input::open(path, read.poll);
    options.title = path == "-" ? "" : tx::detail::to_utf8(std::filesystem::path(path).filename().string());
    read.other_text = options.label.empty();
    if (!options.label.empty()) read.text.insert(read.text.begin(), options.label);
    Source rows = open_input(input, read);
    if (options.label.empty() && rows->header().find_text("label") != nullptr) {
        options.label = "label";
        read.text.insert(read.text.begin(), options.label);
    }
    // Text that is not needed would only slow each pass.
    if ((read.other_text && !rows->header().text.empty()) || !rows->header().key.empty()) {
        read.other_text = false;
        if (!rows->header().key.empty()) read.text.push_back(rows->header().key);
        rows = open_input(input, read);
    }
    if (!options.label.empty()) options.label = rows->header().text.at(0).name;

    const bool by_place = !rows->header().named && (io::detail::chooses_columns(read) || !read.numeric.empty());
    options.reading = {read, states_layout(read) || by_place ? fingerprint_of(input) : ""};
    if (by_place) options.reading.width = width_of(input, read);
    io::ReadOptions& kept = options.reading.options;
    kept.ignore.insert(kept.ignore.end(), read.text.begin(), read.text.end());
    if (!read.weight.empty()) kept.ignore.push_back(read.weight);
    kept.numeric.clear();
    for (const std::string& column : read.numeric) {
        // A position may be another column's in the next file, so the reader is asked for the name.
        io::ReadOptions one = unchosen(read);
        one.columns = one.numeric = {column};
        const Source alone = rows->header().find(column) ? nullptr : tried(open_input, input, one);
        const std::string name = alone ? alone->header().names[0] : column;
        if (rows->header().find(name)) kept.numeric.push_back(name);
    }
    return rows;
}

Source open_for(const Model& model, const std::string& path, io::ReadOptions options) {
    const Input input = Input::open(path, options.poll);
    io::ReadOptions kept = model.options.reading.options;
    options.other_text = false;
    if (!options.features) options.features = std::ssize(model.features);
    if (!options.first_index) options.first_index = model.first_index;
    if (options.missing.empty()) options.missing = kept.missing;
    options.keep_empty_rows = options.keep_empty_rows || kept.keep_empty_rows;
    if (fingerprint_of(input) == model.options.reading.fingerprint)
        return open_features(model, input, with_layout(options, kept), true);

    // Another file is taken as it looks, unless only the training file's layout makes sense of it. Its last lines are
    // never dropped unasked.
    kept.skip_footer.reset();
    if (states_layout(kept))
        for (const io::ReadOptions& attempt : {options, with_layout(options, kept)})
            if (Source rows = tried(open_features, model, input, attempt, false);
                rows && rows->columns() == std::ssize(model.features) && (rows->header().named || !model.named))
                return rows;
    return open_features(model, input, options, false);
}

} // namespace tx::som
