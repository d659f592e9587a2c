// The whole training job: survey, start, epochs, and the last pass that places the rows.
#include <texelate/som/som.hpp>

#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/som/detail/checkpoint.hpp>
#include <texelate/som/detail/folder.hpp>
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

class Run {
public:
    /// Does everything up to the last epoch. The options must have been checked.
    Run(const Context& gpu, io::TileSource& source, const Options& options, const Control& control)
        : scope_(gpu), source_(source), control_(control), team_(control.team), checkpoint_(control),
          ends_(row_ends(source, team_)), model_(outline(gpu, source, options, std::llround(ends_.back()))),
          feed_(gpu, source,
                {.nodes = model_.grid().nodes(), .text = detail::text_columns(source.header(), options.label)}),
          net_{{gpu, model_.grid()}, source.columns(), options.metric, options.kernel} {
        if (control.poll || control.progress) net_.poll = [this] { poll(); };
        prepare(options.codebook.values);
        fit();
    }

    std::int64_t samples() const { return model_.samples; }
    const detail::Checkpoint& checkpoint() const { return checkpoint_; }
    /// Lets the caller stop the run in the middle of a step.
    void poll() const { control_.poll ? control_.poll() : detail::tell(control_, progress_); }

    /// Places the rows on the finished map, and completes the model.
    Model finish(const detail::PlacedSink& sink) {
        // The rows are placed by the codebook as it is saved, so that map() later gives the same answers.
        const Array<float> saved = net_.codebook().evaluate();
        net_.set_codebook(saved);
        const Array<float> umatrix = net_.umatrix();
        watch(Stage::mapping, 1 + epoch_, 2);
        const std::size_t said = model_.notes.size();
        const std::vector<double> hits = detail::place_rows(net_, feed_, model_, team_, ends_, heaviest_, sink);
        for (const std::string& note : std::span(model_.notes).subspan(said)) say(note);
        model_.codebook = saved.to_vector();
        model_.umatrix = umatrix.to_vector();
        const int kinds = static_cast<int>(std::min<std::size_t>(model_.labels.size(), 21));
        const int clusters =
            model_.options.clusters == 0 && kinds >= 2 && kinds <= 20 ? kinds : model_.options.clusters;
        model_.clusters = detail::cluster(net_, hits, team_.rank == 0 ? std::min(clusters, net_.grid.nodes()) : 1);
        model_.streamed = feed_.streamed();
        model_.check();
        return std::move(model_);
    }

private:
    /// The survey is one pass, and placing the rows costs two, as it searches twice.
    Progress after(Stage stage, double passes) const {
        return {stage, epoch_, model_.options.epochs, passes / (model_.options.epochs + 3)};
    }

    void watch(Stage stage, int first_pass, int length) {
        progress_ = after(stage, first_pass);
        feed_.advanced = [=, this](std::int64_t rows) {
            detail::tell(control_, progress_ = after(stage, first_pass + 1.0 * length * rows / feed_.rows()));
        };
    }

    void say(const std::string& note) const {
        if (control_.note && team_.rank == 0) control_.note(note);
    }

    void remark(const std::string& note) { say(model_.notes.emplace_back(note)); }

    /// Passes on what the reader found. Each rank's has seen its own rows only.
    void take_reader_notes() {
        const std::string& title = model_.options.title;
        for (std::string& note : detail::gathered(team_, source_.header().notes)) {
            // A report gets passed around, so it names the file and not the folders above it.
            const std::size_t name = title.empty() ? std::string::npos : note.find(title + ": ");
            note.erase(0, name == std::string::npos ? 0 : name);
            if (std::ranges::count(model_.notes, note) == 0) remark(note);
        }
    }

    /// Surveys and scales the rows, and sets the first nodes.
    void prepare(const std::vector<float>& start) {
        const Options& options = model_.options;
        watch(Stage::reading, 0, 1);
        const detail::Survey survey = detail::survey(
            net_, feed_, model_.features,
            detail::rows_for_start(options.start, model_.samples, net_.features, net_.grid.nodes(), options.seed),
            team_, std::llround(ends_[team_.rank]) - feed_.rows());
        detail::prepare(net_, feed_, model_, survey);
        take_reader_notes();
        for (const std::string& note : detail::remarks(model_, survey)) remark(note);
        if (feed_.streamed()) say("the rows do not fit in GPU memory, so each epoch streams them");
        if (source_.weighted()) heaviest_ = survey.weights.highest;

        checkpoint_.describe(model_, survey, start);
        if (control_.resume && checkpoint_.restore(model_, net_, team_)) {
            epoch_ = static_cast<int>(model_.history.size());
            return say(concat("resuming after epoch ", epoch_, " of ", options.epochs));
        }
        if (control_.resume)
            say(concat("there is no ", control_.checkpoint, " yet, so training starts from the beginning"));
        if (options.start != Start::codebook) return detail::start_nodes(net_, options.start, survey);
        net_.set_codebook(net_.gpu.upload(start));
    }

    void fit() {
        const auto began = std::chrono::steady_clock::now();
        // The errors are read many at a time, so that the host can queue epochs without waiting for the GPU.
        std::vector<Array<float>> unread;
        while (epoch_ < model_.options.epochs) {
            watch(Stage::training, 1 + epoch_, 1);
            unread.push_back(net_.epoch(feed_, model_.options.sigma(epoch_), team_));
            if (++epoch_ == model_.options.epochs || unread.size() == 64 || !control_.checkpoint.empty()) {
                for (const Array<float>& errors : std::exchange(unread, {})) {
                    const std::vector<float> sums = errors.to_vector();
                    model_.history.push_back(sums[0] / sums[1]);
                }
                checkpoint_.save(model_, net_);
            }
            detail::tell(control_, progress_ = after(Stage::training, 1 + epoch_));
        }
        model_.train_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    }

    Context::Scope scope_;
    io::TileSource& source_;
    const Control& control_;
    const Team& team_;
    detail::Checkpoint checkpoint_;
    std::vector<double> ends_;
    Model model_;
    detail::Feed feed_;
    detail::Net net_;
    /// The epochs that have been queued.
    int epoch_ = 0;
    Progress progress_;
    std::optional<double> heaviest_;
};

} // namespace

Model train(const Context& gpu, io::TileSource& rows, const Options& options, const Control& control) {
    options.check();
    Run run(gpu, rows, options, control);
    std::vector<std::int32_t> bmus;
    const detail::PlacedSink keep = [&](const Placed& placed) {
        bmus.insert(bmus.end(), placed.bmus.begin(), placed.bmus.end());
    };
    Model model = run.finish(control.placed ? control.placed : keep);
    model.bmus = std::move(bmus);
    run.checkpoint().remove();
    return model;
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
    if (control.team.rank != 0) return train(gpu, rows, options, control);
    detail::check_model_folder(folder);
    options.check();
    Run run(gpu, rows, options, control);
    Model model;
    const auto finish = [&](const detail::BmuSink& sink) -> const Model& {
        return model = run.finish([&](const Placed& placed) {
            sink(placed.bmus);
            if (control.placed) control.placed(placed);
        });
    };
    detail::write_model(folder, run.samples(), finish, [&] { run.poll(); });
    run.checkpoint().remove();
    return model;
}

} // namespace tx::som
