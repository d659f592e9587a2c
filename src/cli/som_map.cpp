// `texelate som map` and `texelate som export`.
#include "progress_bar.hpp"
#include "som.hpp"

#include <texelate/core/json.hpp>
#include <texelate/io/write.hpp>
#include <texelate/plot/charts.hpp>
#include <texelate/som/som.hpp>

#include <filesystem>

namespace tx::cli {
namespace {

struct MapArguments {
    Common common;
    io::ReadOptions read;
    std::string folder;
    std::string file;
    std::string out;
    std::vector<std::string> ids;
};

/// Writes a line for each row. Rows are known by the columns `ids`, or by their numbers if there are none.
void write_places(io::FileWriter& file, const som::Model& model, const std::vector<TextColumn>& ids,
                  const som::Placed& rows) {
    const bool labelled = !model.labels.empty();
    std::string text;
    if (rows.first_row == 0) {
        for (const TextColumn& id : ids) text += io::csv_field(id.name) + ',';
        text +=
            concat(ids.empty() ? "sample," : "", "bmu,row,col,distance", labelled ? ",label" : "", ",cluster,known\n");
    }
    for (std::size_t i = 0; i < rows.bmus.size(); ++i) {
        const int node = rows.bmus[i], cols = model.grid().cols;
        if (rows.text_columns.empty()) text += concat(rows.first_row + i, ',');
        for (const std::vector<std::string>& id : rows.text_columns) text += io::csv_field(id[i]) + ',';
        text += node < 0 ? "-1,,,," : concat(node, ',', node / cols, ',', node % cols, ',', rows.distances[i], ',');
        if (labelled) text += io::csv_field(model.label_of(node)) + ',';
        text += concat(node < 0 ? "" : concat(model.clusters[node]), ',', rows.known[i], '\n');
        if (text.size() > 1 << 20) file.write(std::exchange(text, {}));
    }
    file.write(text);
}

/// Adds the same to lists in a JSON object.
void list_places(detail::Json& json, const som::Model& model, const std::vector<TextColumn>& ids,
                 const som::Placed& rows) {
    const auto add = [](detail::Json& list, const auto& items, const auto& value) {
        for (const auto& item : items) list.push_back(value(item));
    };
    add(json["bmus"], rows.bmus, std::identity{});
    add(json["bmu_rows"], rows.bmus, [&](int node) { return node < 0 ? -1 : node / model.grid().cols; });
    add(json["bmu_cols"], rows.bmus, [&](int node) { return node < 0 ? -1 : node % model.grid().cols; });
    add(json["distances"], rows.distances, std::identity{});
    add(json["clusters"], rows.bmus, [&](int node) { return node < 0 ? -1 : model.clusters[node]; });
    if (!model.labels.empty()) add(json["labels"], rows.bmus, [&](int node) { return model.label_of(node); });
    add(json["known"], rows.known, std::identity{});
    for (std::size_t i = 0; i < ids.size(); ++i) add(json["ids"][ids[i].name], rows.text_columns[i], std::identity{});
}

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
    refuse_replacing(given.file, given.out);
    if (!given.out.empty() && given.out != "-") check_not_of_model(given.folder, given.out);
    const som::Model model = som::load(given.folder, false);
    const std::string out = given.out.empty() && !json ? "-" : given.out;
    // The only text that is kept is the ids'.
    given.read.ignore.insert(given.read.ignore.end(), given.read.text.begin(), given.read.text.end());
    given.read.text = given.ids;
    std::erase(given.read.text, "");
    const std::unique_ptr<io::TileSource> rows = som::open_for(model, given.file, given.read);
    const std::vector<TextColumn> ids = rows->header().text;
    std::optional<io::FileWriter> csv;
    if (!out.empty()) csv.emplace(out);

    const Context gpu = Context::headless(given.common.context);
    ProgressBar bar(out != "-");
    detail::Json result{{"samples", 0}, {"quantization_error", 0}, {"topographic_error", 0}}; // These come first.
    som::Control control{.poll = check_interrupt};
    if (bar.shown()) control.progress = std::ref(bar);
    control.placed = [&](const som::Placed& placed) {
        check_interrupt();
        if (csv) write_places(*csv, model, ids, placed);
        if (json) list_places(result, model, ids, placed);
    };
    const som::Mapping mapping = som::map(gpu, model, *rows, control);
    bar.clear();
    if (csv) csv->commit();
    std::vector<std::string> remarks = rows->header().notes;
    remarks.insert(remarks.end(), mapping.notes.begin(), mapping.notes.end());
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
    Command& map = add_command(parent, "map", "Find each row's node, distance, label and cluster on a trained map",
                               {"texelate som map penguins new.csv --id name --out places.csv"});
    add_text(map, "DIR", "", given->folder, "The model folder")->required();
    add_text(map, "FILE", "", given->file, "The table, or - for standard input; columns are matched by name")
        ->required();
    add_text(map, "--out", "FILE", given->out, "The CSV file to write (default: standard output)");
    add_list(map, "--id", "COLUMN", given->ids,
             "A column to copy to the result in place of the row's number; may be repeated");
    add_common_flags(map, given->common, /*memory_limit=*/true);
    add_table_flags(map, given->read);
    map.callback([given] { run_map(*given); });
    add_som_export(parent);
}

} // namespace tx::cli
