// The whole training job: survey, start, epochs, and the last pass that places the rows.
#include <texelate/som/som.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/som/detail/checkpoint.hpp>
#include <texelate/som/detail/setup.hpp>
#include <texelate/som/detail/team.hpp>

#include <chrono>
#include <numeric>

namespace tx::som {
namespace {

/// The position after each rank's last row.
std::vector<double> row_ends(io::TileSource& source, const Team& team) {
    if (team.rank < 0 || team.rank >= team.size || (team.size > 1 && !(team.sum && team.gather)))
        throw ArgumentError("a team needs a rank below its size, a sum and a gather");
    std::vector<double> ends = detail::shared(team, {static_cast<double>(source.rows())});
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return ends;
}

/// All of a model that is known before the rows are read.
Model outline(const Context& gpu, const io::TileSource& source, const Options& options, std::int64_t samples) {
    if (samples == 0 || source.columns() == 0)
        throw ShapeError(concat("a map cannot be trained on ", samples, " rows of ", source.columns(), " numbers"));
    const Table& header = source.header();
    Model model{options, header.names, header.named, header.first_index};
    model.samples = samples;
    model.options.codebook = {};
    model.options.title = tx::detail::to_utf8(options.title);
    model.options.reading.options.poll = {};
    model.options.grid = detail::choose_grid(options, samples, source.columns());
    model.options.sigma_start = model.options.sigma(0);
    detail::check_room(gpu, model.grid(), source.columns());
    return model;
}

/// Adds what the reader found to the model's notes. Each rank's has seen its own rows only.
void take_reader_notes(Model& model, const io::TileSource& source, const Team& team) {
    const std::string& title = model.options.title;
    for (std::string& note : detail::gathered(team, source.header().notes)) {
        // A report gets passed around, so it names the file and not the folders above it.
        const std::size_t name = title.empty() ? std::string::npos : note.find(title + ": ");
        note.erase(0, name == std::string::npos ? 0 : name);
        if (std::ranges::count(model.notes, note) == 0) model.notes.push_back(note);
    }
}

/// Follows the passes over the rows from one of them on. The survey is pass 0, and the last costs two, as it searches
/// twice.
void watch(detail::Net& net, detail::Feed& feed, const Control& control, int pass, int epochs) {
    const Stage stage = pass == 0 ? Stage::reading : pass <= epochs ? Stage::training : Stage::mapping;
    detail::watch(net, feed, control, [=, all = feed.rows()](std::int64_t rows) {
        const double part = rows == 0 ? 0 : (stage == Stage::mapping ? 2.0 : 1.0) * rows / all;
        return Progress{stage, std::max(pass - 1, 0), epochs, (pass + part) / (epochs + 3)};
    });
}

/// Runs the epochs that the model's history lacks.
void fit(detail::Net& net, detail::Feed& feed, Model& model, const Control& control,
         const detail::Checkpoint& checkpoint) {
    const int epochs = model.options.epochs;
    const auto began = std::chrono::steady_clock::now();
    // The errors are read many at a time, so that the host can queue epochs without waiting for the GPU.
    std::vector<Array<float>> unread;
    for (int epoch = static_cast<int>(model.history.size()) + 1; epoch <= epochs; ++epoch) {
        watch(net, feed, control, epoch, epochs);
        unread.push_back(net.epoch(feed, model.options.sigma(epoch - 1), control.team));
        if (epoch == epochs || unread.size() == 64 || !control.checkpoint.empty()) {
            for (const Array<float>& errors : std::exchange(unread, {})) {
                const std::vector<float> sums = errors.to_vector();
                model.history.push_back(sums[0] / sums[1]);
            }
            checkpoint.save(model, net);
        }
        detail::tell(control, {Stage::training, epoch, epochs, (epoch + 1.0) / (epochs + 3)});
    }
    model.train_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// With a folder, the model is saved there, and its BMUs go straight to their file.
Model run(const Context& gpu, io::TileSource& source, const Options& options, const Control& control,
          const std::optional<std::string>& folder) {
    const auto scope = gpu.scope();
    const Team& team = control.team;
    if (folder) detail::check_model_folder(*folder);
    options.check();
    detail::Checkpoint checkpoint(control);
    const std::vector<double> ends = row_ends(source, team);
    Model model = outline(gpu, source, options, std::llround(ends.back()));
    const int nodes = model.grid().nodes();
    detail::Feed feed(gpu, source, {.nodes = nodes, .text = detail::text_columns(source.header(), options.label)});
    detail::Net net{{gpu, model.grid()}, source.columns(), options.metric, options.kernel};
    const auto say = [&](const std::string& note) {
        if (control.note && team.rank == 0) control.note(note);
    };

    net.precompile(feed.rows());
    watch(net, feed, control, 0, options.epochs);
    const auto wanted = detail::rows_for_start(options.start, model.samples, net.features, nodes, options.seed);
    const detail::Survey survey =
        detail::survey(net, feed, model.features, wanted, team, std::llround(ends[team.rank]) - feed.rows());
    detail::prepare(net, feed, model, survey);
    take_reader_notes(model, source, team);
    detail::add_remarks(model, survey);
    std::ranges::for_each(model.notes, say);
    if (feed.streamed()) say("the rows do not fit in GPU memory, so each epoch streams them");

    checkpoint.describe(model, survey, options.codebook.values);
    if (control.resume)
        say(checkpoint.restore(model, net, team)
                ? concat("resuming after epoch ", model.history.size(), " of ", options.epochs)
                : concat("there is no ", control.checkpoint, " yet, so training starts from the beginning"));
    if (model.history.empty() && options.start == Start::codebook) {
        net.set_codebook(gpu.upload(options.codebook.values));
    } else if (model.history.empty()) {
        detail::start_nodes(net, options.start, survey);
    }
    fit(net, feed, model, control, checkpoint);

    // The BMUs go to the folder's file and to the caller, and the model holds them only if neither takes them.
    const auto finish = [&](const detail::PlacedSink& file) {
        watch(net, feed, control, options.epochs + 1, options.epochs);
        const auto said = std::ssize(model.notes);
        detail::finish(net, feed, model, team, ends, survey.weights, [&](const Placed& rows) {
            if (file) file(rows);
            if (control.placed) control.placed(rows);
            if (!file && !control.placed) model.bmus.insert(model.bmus.end(), rows.bmus.begin(), rows.bmus.end());
        });
        std::for_each(model.notes.begin() + said, model.notes.end(), say);
    };
    if (folder) {
        detail::write_model(*folder, model, model.samples, finish, net.poll);
    } else {
        finish({});
    }
    checkpoint.remove();
    return model;
}

} // namespace

Model train(const Context& gpu, io::TileSource& rows, const Options& options, const Control& control) {
    return run(gpu, rows, options, control, std::nullopt);
}

Model train(const Context& gpu, const Table& table, const Options& options, const Control& control) {
    return train(gpu, *io::table_tiles(table), options, control);
}

Model train(const Context& gpu, std::span<const float> values, Index columns, const Options& options,
            const Control& control) {
    return train(gpu, *io::memory_tiles(values, columns.value), options, control);
}

Model train_into(const std::string& folder, const Context& gpu, io::TileSource& rows, const Options& options,
                 const Control& control) {
    return run(gpu, rows, options, control, control.team.rank == 0 ? std::optional(folder) : std::nullopt);
}

} // namespace tx::som
