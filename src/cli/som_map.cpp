// `texelate som map` and `texelate som export`.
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

/// One line for each row, written as the rows are placed.
class PlacesCsv {
public:
    /// The rows are known by the table's text columns, or by their numbers if it has none.
    PlacesCsv(const std::string& path, const som::Model& model, const Table& header) : file_(path), model_(model) {
        for (const TextColumn& id : header.text) heading_ += io::csv_field(id.name) + ',';
        heading_ += concat(header.text.empty() ? "sample," : "", "bmu,row,col,distance",
                           model.labels.empty() ? "" : ",label", ",cluster,known\n");
    }

    void add(const som::Placed& rows) {
        const bool labelled = !model_.labels.empty();
        std::string text = std::exchange(heading_, {});
        for (std::size_t i = 0; i < rows.bmus.size(); ++i) {
            const int node = rows.bmus[i];
            if (rows.text_columns.empty()) text += concat(rows.first_row + i, ',');
            for (const std::vector<std::string>& id : rows.text_columns) text += io::csv_field(id[i]) + ',';
            text += node < 0 ? "-1,,,,"
                             : concat(node, ',', node / model_.grid().cols, ',', node % model_.grid().cols, ',',
                                      rows.distances[i], ',');
            if (labelled) text += (model_.label_of(node).empty() ? "" : io::csv_field(model_.label_of(node))) + ',';
            text += concat(node < 0 ? "" : concat(model_.clusters[node]), ',', rows.known[i], '\n');
            if (text.size() > 1 << 20) file_.write(std::exchange(text, {}));
        }
        file_.write(text);
    }

    void commit() { file_.commit(); }

private:
    io::FileWriter file_;
    const som::Model& model_;
    std::string heading_;
};

std::string places_json(const som::Model& model, const som::Mapping& mapping, const std::vector<TextColumn>& ids) {
    detail::Json json{{"samples", mapping.samples},
                      {"quantization_error", mapping.errors.quantization},
                      {"topographic_error", mapping.errors.topographic},
                      {"bmus", mapping.bmus}};
    const auto add = [&](const char* key, const auto& of_node) {
        detail::Json& list = json[key] = detail::Json::array();
        for (const int node : mapping.bmus) list.push_back(of_node(node));
    };
    add("bmu_rows", [&](int node) { return node < 0 ? -1 : node / model.grid().cols; });
    add("bmu_cols", [&](int node) { return node < 0 ? -1 : node % model.grid().cols; });
    json["distances"] = mapping.distances;
    add("clusters", [&](int node) { return node < 0 ? -1 : model.clusters[node]; });
    if (!model.labels.empty()) add("labels", [&](int node) { return model.label_of(node); });
    json["known"] = mapping.known;
    json["notes"] = mapping.notes;
    for (const TextColumn& id : ids) json["ids"][id.name] = id.values;
    return detail::json_text(json);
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
    std::vector<TextColumn> ids = rows->header().text;
    std::optional<PlacesCsv> csv;
    if (!out.empty()) csv.emplace(out, model, rows->header());

    const Context gpu = Context::headless(given.common.context);
    ProgressBar bar(out != "-");
    som::Control control;
    som::Mapping kept;
    control.poll = check_interrupt;
    if (bar.shown()) control.progress = std::ref(bar);
    control.placed = [&](const som::Placed& placed) {
        check_interrupt();
        if (csv) csv->add(placed);
        if (!json) return;
        kept.bmus.insert(kept.bmus.end(), placed.bmus.begin(), placed.bmus.end());
        kept.distances.insert(kept.distances.end(), placed.distances.begin(), placed.distances.end());
        kept.known.insert(kept.known.end(), placed.known.begin(), placed.known.end());
        for (std::size_t i = 0; i < ids.size(); ++i)
            std::ranges::copy(placed.text_columns[i], std::back_inserter(ids[i].values));
    };
    const som::Mapping mapping = som::map(gpu, model, *rows, control);
    bar.clear();
    if (csv) csv->commit();
    kept.notes = rows->header().notes;
    kept.notes.insert(kept.notes.end(), mapping.notes.begin(), mapping.notes.end());
    notes(kept.notes);
    kept.samples = mapping.samples;
    kept.errors = mapping.errors;
    if (json) return print(places_json(model, kept, ids));
    const std::string summary =
        concat(counted(mapping.samples, "row"), ", quantization error ", plot::rounded(mapping.errors.quantization, 5),
               ", topographic error ", plot::rounded(mapping.errors.topographic));
    if (out == "-") return note(summary);
    print(concat(out, ": ", summary));
}

void add_som_export(Command& parent) {
    const auto given = std::make_shared<MapArguments>();
    Command& command = parent.command("export", "Write a model as a file for Somoclu, the ESOM tools or SOM_PAK");
    command.examples = "texelate som export penguins penguins.wts";
    command.text("DIR", "DIR", given->folder, "The model folder").required = true;
    command
        .text("FILE", "FILE", given->out, "The file to write: nodes as .wts or .cod, BMUs as .bm, the U-matrix as .umx")
        .required = true;
    add_common_flags(command, given->common);
    command.action = [given] {
        check_not_of_model(given->folder, given->out);
        som::export_file(som::load(given->folder, given->out.ends_with(".bm")), given->out);
        if (given->common.json) print(detail::json_text({{"file", given->out}}));
    };
}

} // namespace

void add_som_map(Command& parent) {
    const auto given = std::make_shared<MapArguments>();
    Command& map = parent.command("map", "Find each row's node, distance, label and cluster on a trained map");
    map.examples = "texelate som map penguins new.csv --id name --out places.csv";
    map.text("DIR", "DIR", given->folder, "The model folder").required = true;
    map.text("FILE", "FILE", given->file, "The table, or - for standard input; columns are matched by name").required =
        true;
    map.text("--out", "FILE", given->out, "The CSV file to write (default: standard output)");
    map.list("--id", "COLUMN", given->ids,
             "A column to copy to the result in place of the row's number; may be repeated");
    add_memory_flag(map, given->common);
    add_common_flags(map, given->common);
    add_table_flags(map, given->read);
    map.action = [given] { run_map(*given); };
    add_som_export(parent);
}

} // namespace tx::cli
