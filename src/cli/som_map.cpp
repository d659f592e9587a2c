// `texelate som map` and `texelate som export`.
#include "places.hpp"
#include "progress_bar.hpp"
#include "som.hpp"

#include <texelate/core/json.hpp>
#include <texelate/io/detail/cell.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/som/detail/reading.hpp>
#include <texelate/som/som.hpp>

#include <filesystem>
#include <set>

namespace tx::cli {
namespace {

struct MapArguments {
    Common common;
    io::ReadOptions read;
    std::string folder;
    Words files;
    std::string out;
    Words ids;
    bool keep_columns = false;
    bool impute = false;
};

/// The model in use may also keep a file elsewhere, by a link.
void check_not_of_model(const std::string& folder, const std::string& out) {
    som::check_not_in_model(out);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
        if (std::filesystem::equivalent(entry, out, ignored)) som::check_not_in_model(entry.path().string());
}

void run_map(MapArguments& given) {
    const bool json = given.common.json;
    if (json && given.out == "-") throw ArgumentError("--json and --out - both want standard output");
    const bool keep_columns = given.keep_columns || given.impute;
    if (json && keep_columns && given.out.empty())
        throw ArgumentError("--keep-columns and --impute write a table, so with --json they need --out");
    for (const std::string& file : given.files) refuse_replacing(file, given.out);
    if (!given.out.empty() && given.out != "-") check_not_of_model(given.folder, given.out);
    const som::Model model = som::load(given.folder, false);
    const std::string out = given.out.empty() && !json ? "-" : given.out;
    // The only text that is kept is the ids'.
    given.read.ignore.insert(given.read.ignore.end(), given.read.text.begin(), given.read.text.end());
    given.read.text = given.ids;
    std::erase(given.read.text, "");
    std::optional<io::detail::Input> only; // Standard input can be opened just once.
    if (given.files.size() == 1) only = som::detail::input_for(model, given.files[0], given.read);
    const auto open = [&](bool all_cells) {
        return io::join_tiles(given.files, [&, all_cells](const std::string& path) {
            io::ReadOptions read = given.read;
            read.all_cells = all_cells;
            return som::detail::open_for(model, only ? *only : som::detail::input_for(model, path, read), read);
        });
    };
    const std::unique_ptr<io::TileSource> rows = open(false);
    std::set<std::string> ids;
    for (const std::string& id : given.read.text) ids.insert(io::detail::folded(id));
    PlaceWriter writer(model, rows->header(), model.categories.empty() ? SIZE_MAX : ids.size());
    if (keep_columns) writer.keep_columns(open(true), given.impute);
    std::optional<io::FileWriter> csv;
    if (!out.empty()) csv.emplace(out);

    const Context gpu = Context::headless(given.common.context);
    ProgressBar bar(out != "-");
    detail::Json result{{"samples", 0}, {"quantization_error", 0}, {"topographic_error", 0}}; // These come first.
    som::Control control{.poll = check_interrupt};
    if (bar.shown()) control.progress = std::ref(bar);
    control.placed = [&](const som::Placed& placed) {
        check_interrupt();
        if (csv) writer.write(*csv, placed);
        if (json) writer.list(result, placed);
    };
    const som::Mapping mapping = som::map(gpu, model, *rows, control);
    bar.clear();
    if (csv) csv->commit();
    std::vector<std::string> remarks = rows->header().notes;
    remarks.insert(remarks.end(), mapping.notes.begin(), mapping.notes.end());
    if (model.distances.empty())
        remarks.emplace_back("this model was saved without its rows' distances, so there are no outlier scores; train "
                             "it again for those");
    if (given.impute)
        remarks.push_back(concat("filled in ", counted(writer.imputed(), "cell"), " from the rows' nodes"));
    std::ranges::for_each(remarks, note);
    if (json) {
        result.update({{"samples", mapping.samples},
                       {"quantization_error", mapping.errors.quantization},
                       {"topographic_error", mapping.errors.topographic},
                       {"notes", remarks}});
        return print(detail::json_text(result));
    }
    const std::string summary =
        concat(counted(mapping.samples, "row"), ", quantization error ", plot::rounded(mapping.errors.quantization, 5),
               ", topographic error ", plot::rounded(mapping.errors.topographic));
    if (out == "-") return note(summary);
    print(concat(out, ": ", summary));
}

void add_som_export(Command& parent) {
    const auto given = std::make_shared<MapArguments>();
    Command& command = add_command(parent, "export", "Write a model as a file for Somoclu, the ESOM tools or SOM_PAK",
                                   {"texelate som export penguins penguins.wts"});
    add_text(command, "DIR", "", given->folder, "The model folder")->required();
    add_text(command, "FILE", "", given->out,
             "The file to write: nodes as .wts or .cod, BMUs as .bm, the U-matrix as .umx")
        ->required();
    add_common_flags(command, given->common);
    command.callback([given] {
        check_not_of_model(given->folder, given->out);
        som::export_file(som::load(given->folder, given->out.ends_with(".bm")), given->out);
        if (given->common.json) print(detail::json_text({{"file", given->out}}));
    });
}

} // namespace

void add_som_map(Command& parent) {
    const auto given = std::make_shared<MapArguments>();
    Command& map =
        add_command(parent, "map", "Find each row's node, cluster, outlier score and prediction on a trained map",
                    {"texelate som map penguins new.csv --id name --out places.csv"});
    add_text(map, "DIR", "", given->folder, "The model folder")->required();
    add_files(map, given->files, "The table or tables, or - for standard input; columns are matched by name");
    add_text(map, "--out", "FILE", given->out, "The CSV file to write (default: standard output)");
    add_list(map, "--id", "COLUMN", given->ids,
             "A column to copy to the result in place of the row's number; may be repeated");
    map.add_flag("--keep-columns", given->keep_columns, "Write the table's own columns, with the new ones after them");
    map.add_flag("--impute", given->impute, "The same, and fill in each missing feature from the row's node");
    add_common_flags(map, given->common, /*memory_limit=*/true);
    add_table_flags(map, given->read);
    map.callback([given] { run_map(*given); });
    add_som_export(parent);
}

} // namespace tx::cli
