// `texelate som map` and `texelate som export`.
#include "som.hpp"

#include <texelate/core/text.hpp>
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
    std::string id;
};

/// One line for each row, written as the rows are placed.
class PlacesCsv {
public:
    PlacesCsv(const std::string& path, const som::Model& model, bool with_id)
        : file_(path), model_(model), with_id_(with_id) {}

    void add(const som::Placed& rows, const Table& header) {
        const bool labelled = !model_.labels.empty();
        std::string text;
        if (rows.first_row == 0)
            text = concat(with_id_ ? io::csv_field(header.text[0].name) : "sample", ",bmu,row,col,distance",
                          labelled ? ",label" : "", ",cluster\n");
        for (std::size_t i = 0; i < rows.bmus.size(); ++i) {
            const int node = rows.bmus[i];
            text += with_id_ ? io::csv_field(rows.text[i]) : concat(rows.first_row + i);
            text += node < 0 ? ",-1,,,,"
                             : concat(',', node, ',', node / model_.grid().cols, ',', node % model_.grid().cols, ',',
                                      rows.distances[i], ',');
            if (labelled) text += (model_.label_of(node).empty() ? "" : io::csv_field(model_.label_of(node))) + ',';
            text += node < 0 ? "\n" : concat(model_.clusters[node], '\n');
            if (text.size() > 1 << 20) file_.write(std::exchange(text, {}));
        }
        file_.write(text);
    }

    void commit() { file_.commit(); }

private:
    io::FileWriter file_;
    const som::Model& model_;
    bool with_id_;
};

Json places_json(const som::Model& model, const som::Mapping& mapping) {
    std::vector<int> rows;
    std::vector<int> cols;
    std::vector<int> clusters;
    std::vector<std::string_view> labels;
    for (const int node : mapping.bmus) {
        rows.push_back(node < 0 ? -1 : node / model.grid().cols);
        cols.push_back(node < 0 ? -1 : node % model.grid().cols);
        clusters.push_back(node < 0 ? -1 : model.clusters[node]);
        if (!model.labels.empty()) labels.push_back(model.label_of(node));
    }
    Json json;
    json.set("samples", mapping.samples).set("quantization_error", mapping.errors.quantization);
    json.set("topographic_error", mapping.errors.topographic).set("bmus", mapping.bmus);
    json.set("bmu_rows", rows).set("bmu_cols", cols).set("distances", mapping.distances).set("clusters", clusters);
    return model.labels.empty() ? json : json.set("labels", labels);
}

void run_map(MapArguments& given) {
    const bool json = given.common.json;
    if (json && given.out == "-") throw ArgumentError("--json and --out - both want standard output");
    if (std::error_code ignored; std::filesystem::equivalent(given.file, given.out, ignored))
        throw ArgumentError(concat("--out would replace the input, ", given.file));
    const som::Model model = som::load(given.folder, false);
    const std::string out = given.out.empty() && !json ? "-" : given.out;
    if (!given.id.empty()) given.read.text.insert(given.read.text.begin(), given.id);
    const std::unique_ptr<io::TileSource> rows = som::open_for(model, given.file, given.read);
    const Table header = rows->header(); // A copy, as the thread that reads may add notes to the source's own.
    std::optional<PlacesCsv> csv;
    if (!out.empty()) csv.emplace(out, model, !given.id.empty());

    const Context gpu = Context::headless(given.common.context);
    ProgressBar bar(out != "-");
    som::Control control;
    som::Mapping kept;
    if (bar.shown()) {
        control.progress = [&](const som::Progress& progress) {
            bar.update(progress);
            return true;
        };
    }
    control.placed = [&](const som::Placed& placed) {
        check_interrupt();
        if (csv) csv->add(placed, header);
        if (!json) return;
        kept.bmus.insert(kept.bmus.end(), placed.bmus.begin(), placed.bmus.end());
        kept.distances.insert(kept.distances.end(), placed.distances.begin(), placed.distances.end());
    };
    const som::Mapping mapping = som::map(gpu, model, *rows, control);
    bar.clear();
    if (csv) csv->commit();
    notes(rows->header().notes);
    kept.samples = mapping.samples;
    kept.errors = mapping.errors;
    if (json) return print(places_json(model, kept).text());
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
        som::export_file(som::load(given->folder, given->out.ends_with(".bm")), given->out);
        if (given->common.json) print(Json().set("file", given->out).text());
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
    map.text("--id", "COLUMN", given->id, "A column to copy to the CSV in place of the row's number");
    add_memory_flag(map, given->common);
    add_common_flags(map, given->common);
    add_table_flags(map, given->read);
    map.action = [given] { run_map(*given); };
    add_som_export(parent);
}

} // namespace tx::cli
