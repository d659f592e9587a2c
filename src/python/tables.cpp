// Reading tables as the command does.
#include "bindings.hpp"

namespace tx::python {
namespace {

using Words = std::vector<std::string>;

/// The numbers in float64, their names, the text columns, the files and the notes.
auto read_files(const Words& paths, const Words& columns, const Words& text, const Words& parse, const Words& missing,
                const std::string& sheet, bool compensate, const std::string& decimal, const std::string& date_order) {
    const io::ReadOptions options{.decimal = decimal.empty() ? std::nullopt : std::optional(decimal[0]),
                                  .missing = missing,
                                  .columns = columns,
                                  .text = text,
                                  .poll = check_signals,
                                  .dtype = DType::float64,
                                  .sheet = sheet,
                                  .compensate = compensate,
                                  .parse = parse,
                                  .date_order = io::parse_date_order(date_order)};
    Table table = released([&] {
        return io::read_table(
            *io::join_tiles(paths, [&](const std::string& path) { return io::open_tiles(path, options); }));
    });
    std::vector<std::pair<std::string, Words>> cells;
    for (TextColumn& column : table.text) cells.emplace_back(column.name, std::move(column.values));
    std::vector<std::pair<std::string, std::int64_t>> files;
    for (const TablePart& part : table.parts) files.emplace_back(part.name, part.rows);
    return std::tuple(to_numpy(table.doubles), table.names, cells, files, table.notes);
}

} // namespace

void bind_tables(nb::module_& module) {
    module.def("read_table", &read_files);
    module.def("parse_cells", [](const Words& cells) {
        const auto [values, dates] = released([&] { return io::parse_cells(cells); });
        return std::pair(to_numpy(values), dates);
    });
}

} // namespace tx::python
