// Tells the formats apart, and hands an input to its reader.
#include <texelate/io/read.hpp>

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/detail/fcs.hpp>
#include <texelate/io/detail/text_source.hpp>
#include <texelate/io/detail/workbook.hpp>

namespace tx::io {
namespace {

Format text_format(const detail::Lines& lines, const ReadOptions& options) {
    if (options.format != Format::automatic) return options.format;
    if (options.delimiter || options.header || options.skip_lines) return Format::csv;
    std::string name = detail::lowercase(lines.input().name());
    if (name.ends_with(".gz")) name.resize(name.size() - 3);
    if (name.ends_with(".lrn") || detail::looks_like_lrn(lines)) return Format::lrn;
    if (name.ends_with(".libsvm") || name.ends_with(".svm") || detail::looks_like_libsvm(lines)) return Format::libsvm;
    if (name.ends_with(".csv") || name.ends_with(".tsv")) return Format::csv;
    return detail::looks_like_sompak(lines, name.ends_with(".dat")) ? Format::sompak : Format::csv;
}

constexpr std::string_view format_names[] = {"auto", "csv", "npy", "idx", "libsvm", "lrn", "sompak", "xlsx", "fcs"};
constexpr std::string_view date_order_names[] = {"auto", "dmy", "mdy", "ymd"};

} // namespace

std::unique_ptr<TileSource> detail::open_input(const Input& input, const ReadOptions& options) {
    if (options.decimal && options.decimal != '.' && options.decimal != ',')
        throw ArgumentError("the decimal mark must be '.' or ','");
    if (options.delimiter && std::string_view("\"\r\n.-+0123456789").find(*options.delimiter) != std::string_view::npos)
        throw ArgumentError("the delimiter cannot be a quote, a line end or part of a number");
    if (options.features && (*options.features < 1 || *options.features > max_columns))
        throw ArgumentError(concat("the number of features must be from 1 to ", max_columns));
    if (options.first_index && options.first_index != 0 && options.first_index != 1)
        throw ArgumentError("the first index must be 0 or 1");
    if (std::min({options.skip_lines.value_or(0), options.skip_units.value_or(0), options.skip_footer.value_or(0)}) < 0)
        throw ArgumentError("a number of lines to skip cannot be negative");
    if (options.format == Format::fcs || looks_like_fcs(input)) return open_fcs(input, options);
    if (options.compensate) input.fail("this is no FCS file, so it has no spillover matrix for --compensate");
    const Input table = unpack_sheet(input, options);
    if (!options.sheet.empty() && !table.sheet) input.fail("this is no .xlsx workbook, so it has no --sheet");
    if (auto array = ArrayFile::open(input, options)) {
        array->make_table(options);
        return array;
    }
    Lines lines(table.sheet ? table : table.as_text(options.encoding));
    const Format format = table.sheet ? Format::csv : text_format(lines, options);
    for (std::int64_t i = 0; i < options.skip_footer.value_or(0) && lines.end() > 0; ++i)
        lines.end_at(lines.last_line().second);
    if (table.sheet && !table.sheet->note.empty()) {
        try {
            return open_csv(lines, options);
        } catch (const FileError& error) { // The first sheet is often a cover.
            throw FileError(concat(error.what(), " (", table.sheet->note.substr(input.about().size()), ')'));
        }
    }
    switch (format) {
    case Format::libsvm: return open_libsvm(lines, options);
    case Format::lrn: return open_lrn(lines, options);
    case Format::sompak: return open_sompak(lines, options);
    default: return open_csv(lines, options);
    }
}

std::string_view detail::format_name(Format format) { return format_names[static_cast<int>(format)]; }

Format parse_format(std::string_view name) {
    const auto* found = std::find(std::begin(format_names), std::end(format_names), name);
    if (found == std::end(format_names))
        throw ArgumentError(
            concat("unknown format '", name, "'; use auto, csv, npy, idx, libsvm, lrn, sompak, xlsx or fcs"));
    return static_cast<Format>(found - format_names);
}

std::string_view detail::date_order_name(DateOrder order) { return date_order_names[static_cast<int>(order)]; }

DateOrder parse_date_order(std::string_view name) {
    const auto* found = std::ranges::find(date_order_names, name);
    if (found == std::end(date_order_names))
        throw ArgumentError(concat("unknown date order '", name, "'; use auto, dmy, mdy or ymd"));
    return static_cast<DateOrder>(found - date_order_names);
}

std::unique_ptr<TileSource> open_tiles(const std::string& path, const ReadOptions& options) {
    return detail::open_input(detail::Input::open(path, options.poll), options);
}

Table read_table(const std::string& path, const ReadOptions& options) { return read_table(*open_tiles(path, options)); }

Table parse_table(std::string_view bytes, const std::string& name, const ReadOptions& options) {
    return read_table(*detail::open_input(detail::Input::of(bytes, name, options.poll), options));
}

} // namespace tx::io
