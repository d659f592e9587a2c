// The whole training job: survey, start, epochs, and the last pass that places the rows.
#include <texelate/som/som.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/som/detail/checkpoint.hpp>
#include <texelate/som/detail/clusters.hpp>
#include <texelate/som/detail/encoding.hpp>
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

/// All of a model that is known before the rows are surveyed.
Model outline(const Context& gpu, io::TileSource& source, const Options& options, const Team& team,
              std::int64_t samples) {
    const Table& header = source.header();
    Model model{options, {}, header.named, header.first_index};
    if (samples > 0) detail::choose_features(model, source, team);
    if (model.features.empty())
        throw ShapeError(concat("a map cannot be trained on ", samples, " rows of ", source.columns(), " numbers"));
    model.samples = samples;
    // A part of a joined table still lists all of its files.
    const auto add_rows = [](std::int64_t rows, const TablePart& part) { return rows + part.rows; };
    if (std::accumulate(header.parts.begin(), header.parts.end(), std::int64_t{0}, add_rows) == samples)
        model.files = header.parts;
    model.options.codebook = {};
    model.options.title = tx::detail::to_utf8(options.title);
    model.options.reading.options.poll = {};
    model.options.grid = detail::choose_grid(options, samples, std::ssize(model.features));
    model.options.sigma_start = model.options.sigma(0);
    detail::weights_of(model); // It refuses a column that is not there.
    detail::check_room(gpu, model.grid(), std::ssize(model.features));
    detail::check_clustering(gpu, model.options);
    return model;
}

/// A model's features, as they come from one rank's source, on the GPU.
struct Rows {
    Rows(const Context& gpu, io::TileSource& source, const Model& model, std::int64_t first_row, bool keep)
        : encoded(model.categories.empty() && model.options.target.empty() ? nullptr
                                                                           : detail::encoded(source, model, first_row)),
          features(encoded ? *encoded : source) {
        const bool holds_out = detail::target_features(model) > 0;
        detail::FeedPlan plan{.nodes = model.grid().nodes(), .keep = keep, .transformer = {gpu, model}};
        plan.text = detail::text_columns(features.header(), model.options);
        if (holds_out) plan.text.clear();
        plan.row_name = [&model, first_row, holds_out](std::int64_t row) {
            row += first_row;
            for (std::int64_t i = first_row; holds_out && i <= row; ++i) row += detail::is_held_out(model.options, i);
            return detail::row_name(model.files, row);
        };
        feed = std::make_unique<detail::Feed>(gpu, features, std::move(plan));
    }

    std::unique_ptr<io::TileSource> encoded;
    io::TileSource& features;
    std::unique_ptr<detail::Feed> feed;
};

/// Surveys the rows for the start, and for robust scaling.
detail::Survey survey_rows(const detail::Net& net, Rows& rows, const Model& model, const Team& team) {
    const std::vector<double> ends = row_ends(rows.features, team);
    if (ends.back() == 0) throw ArgumentError("every row is held out, so there is nothing to learn from");
    const auto survey_for = [&](Start start) {
        const auto wanted = detail::rows_for_start(start, std::llround(ends.back()), net.features, net.grid.nodes(),
                                                   model.options.seed);
        return detail::survey(net, *rows.feed, model.features, wanted, team,
                              std::llround(ends[team.rank]) - rows.feed->rows());
    };
    detail::Survey survey = survey_for(model.options.start);
    if (model.options.scaling == Scaling::robust)
        survey.quartiles = detail::quartiles_of(model.options.start == Start::pca ? survey : survey_for(Start::pca));
    return survey;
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
/// twice. A feed that is read only once does not know its `count` of rows.
void watch(detail::Net& net, detail::Feed& feed, const Control& control, int pass, int epochs, std::int64_t count = 0) {
    const Stage stage = pass == 0 ? Stage::reading : pass <= epochs ? Stage::training : Stage::mapping;
    detail::watch(net, feed, control, [=, all = std::max(feed.rows(), count)](std::int64_t rows) {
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
    const std::int64_t first_row = std::llround(ends[team.rank]) - source.rows();
    Model model = outline(gpu, source, options, team, std::llround(ends.back()));
    auto rows = std::make_unique<Rows>(gpu, source, model, first_row, true);
    detail::Net net{{gpu, model.grid()}, std::ssize(model.features), options.metric, options.kernel};
    net.transformer = {gpu, model};
    const auto say = [&](const std::string& note) {
        if (control.note && team.rank == 0) control.note(note);
    };

    net.precompile(rows->feed->rows());
    watch(net, *rows->feed, control, 0, options.epochs);
    detail::Survey survey = survey_rows(net, *rows, model, team);
    detail::prepare(net, *rows->feed, model, survey);
    take_reader_notes(model, source, team);
    detail::add_remarks(model, survey);
    std::ranges::for_each(model.notes, say);
    if (rows->feed->streamed()) say("the rows do not fit in GPU memory, so each epoch streams them");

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
    survey.picked = {};
    fit(net, *rows->feed, model, control, checkpoint);
    model.streamed = rows->feed->streamed();

    // The rows are placed by the codebook as it is saved, and without their target, so that map() later gives the same
    // answers.
    const Array<float> saved = net.codebook().evaluate();
    net.set_codebook(saved);
    model.codebook = saved.to_vector();
    if (!options.target.empty()) {
        model.history.push_back(detail::tally(net, *rows->feed, {.team = team}).first.quantization);
        detail::split_target(model);
        rows.reset();
        net = detail::net_of(gpu, model);
        net.weight_unit = detail::weight_unit(survey.weights);
        rows = std::make_unique<Rows>(gpu, source, model, first_row, false);
        rows->feed->scale(net.scaler);
    }

    // The BMUs go to the folder's file and to the caller, and the model holds them only if neither takes them.
    const auto finish = [&](const detail::PlacedSink& file) {
        watch(net, *rows->feed, control, options.epochs + 1, options.epochs, source.rows());
        const auto said = std::ssize(model.notes);
        detail::finish(net, *rows->feed, model, team, ends, survey.weights, [&](const Placed& part) {
            if (file) file(part);
            if (control.placed) control.placed(part);
            if (!file && !control.placed) model.bmus.insert(model.bmus.end(), part.bmus.begin(), part.bmus.end());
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
