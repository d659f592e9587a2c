// The whole training job: survey, start, epochs, and the last pass that places the rows.
#include <texelate/som/som.hpp>

#include <texelate/array/elementwise.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/detail/system.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/som/detail/checkpoint.hpp>
#include <texelate/som/detail/folder.hpp>
#include <texelate/som/detail/hits.hpp>
#include <texelate/som/detail/setup.hpp>

#include <chrono>
#include <cstring>
#include <numeric>

namespace tx::som {
namespace {

using PlacedSink = std::function<void(const Placed&)>;

/// Brings the BMUs of a team to rank 0 in order. The other ranks keep theirs in a temporary file until their turn.
class Relay {
public:
    Relay(const Team& team, PlacedSink sink)
        : team_(team), sink_(std::move(sink)), spool_(team.rank == 0 ? nullptr : io::detail::temporary_file()) {
        check(team.rank == 0 || spool_ != nullptr);
    }

    void add(const Placed& rows) {
        if (team_.rank == 0) return sink_({rows.first_row, rows.bmus});
        check(std::fwrite(rows.bmus.data(), rows.bmus.size_bytes(), 1, spool_.get()) == 1);
    }

    /// `ends` holds the position after each rank's last row.
    void flush(const std::vector<double>& ends) {
        constexpr std::int64_t step = 1 << 20;
        check(!spool_ || std::fseek(spool_.get(), 0, SEEK_SET) == 0);
        for (int rank = 1; rank < team_.size; ++rank) {
            for (auto first = static_cast<std::int64_t>(ends[rank - 1]); first < ends[rank]; first += step) {
                std::vector<std::int32_t> bmus(std::min<std::int64_t>(step, ends[rank] - first));
                const std::size_t size = bmus.size() * sizeof(std::int32_t);
                check(team_.rank != rank || std::fread(bmus.data(), size, 1, spool_.get()) == 1);
                const auto parts = team_.gather(team_.rank == rank ? detail::bytes_of<std::int32_t>(bmus) : "");
                if (team_.rank != 0) continue;
                std::memcpy(bmus.data(), parts.at(rank).data(), size);
                sink_({first, bmus});
            }
        }
    }

private:
    static void check(bool good) {
        if (!good) throw FileError(concat("cannot keep the BMUs in a temporary file: ", io::detail::system_reason()));
    }

    const Team& team_;
    PlacedSink sink_;
    io::detail::File spool_;
};

class Run {
public:
    Run(const Context& gpu, io::TileSource& source, const Options& options, const Control& control)
        : gpu_(gpu), scope_(gpu), source_(source), start_(options.codebook), control_(control), team_(control.team) {
        options.check();
        if (team_.rank < 0 || team_.rank >= team_.size || (team_.size > 1 && !(team_.sum && team_.gather)))
            throw ArgumentError("a team needs a rank below its size, a sum and a gather");
        if (control.resume && control.checkpoint.empty()) throw ArgumentError("resuming needs a checkpoint file");
        if (!control.checkpoint.empty() && team_.rank == 0) detail::Checkpoint::check_writable(control.checkpoint);
        count_rows();
        model_.options = options;
        model_.options.codebook = {};
        model_.options.title = tx::detail::to_utf8(options.title);
        model_.options.reading.options.poll = {};
        model_.options.grid = detail::choose_grid(options, model_.samples, source.columns());
        model_.options.sigma_start = model_.options.sigma(0);
        detail::check_room(gpu, model_.grid(), source.columns());
        model_.features = source.header().names;
        model_.named = source.header().named;
        model_.first_index = source.header().first_index;
        feed_.emplace(gpu, source, detail::FeedPlan{.nodes = model_.grid().nodes(), .text = text_columns()});
        net_.emplace(detail::Net{{gpu, model_.grid()}, source.columns(), options.metric, options.kernel});
        if (control.poll || control.progress) net_->pacer = {gpu, [this] { poll(); }};
    }

    std::int64_t samples() const { return model_.samples; }
    /// Lets the caller stop the run in the middle of a step.
    void poll() const { control_.poll ? control_.poll() : detail::tell(control_, progress_); }

    /// Everything up to the last epoch.
    void fit() {
        const Options& options = model_.options;
        const std::optional<detail::Checkpoint> checkpoint = prepare();
        const auto began = std::chrono::steady_clock::now();
        for (int epoch = static_cast<int>(model_.history.size()); epoch < options.epochs; ++epoch) {
            watch(Stage::training, 1 + epoch, 1);
            model_.history.push_back(net_->epoch(*feed_, options.sigma(epoch), team_).item());
            if (checkpoint && team_.rank == 0)
                checkpoint->save(
                    {model_.history, net_->nodes.to_vector(), net_->smoothing.value().weights.to_vector()});
            advance(Stage::training, epoch + 2);
        }
        model_.train_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    }

    /// Places the rows on the finished map, and completes the model.
    Model finish(const PlacedSink& sink) {
        // The rows are placed by the codebook as it is saved, so that map() later gives the same answers.
        const Array<float> saved = net_->codebook().evaluate();
        model_.codebook = saved.to_vector();
        net_->set_codebook(saved);
        const std::vector<double> hits = place_rows(sink);
        model_.umatrix = net_->neighbourhood.umatrix(net_->nodes).to_vector();
        for (float& height : model_.umatrix) height *= net_->unit;
        const int kinds = static_cast<int>(std::min<std::size_t>(model_.labels.size(), 21));
        const int clusters =
            model_.options.clusters == 0 && kinds >= 2 && kinds <= 20 ? kinds : model_.options.clusters;
        const std::int64_t nodes = model_.grid().nodes();
        model_.clusters = detail::cluster(*net_, hits, team_.rank == 0 ? std::min<std::int64_t>(clusters, nodes) : 1);
        model_.streamed = feed_->streamed();
        model_.check();
        return std::move(model_);
    }

    void drop_checkpoint() const {
        if (!control_.checkpoint.empty() && team_.rank == 0) detail::Checkpoint::remove(control_.checkpoint);
    }

private:
    void count_rows() {
        ends_.resize(team_.size);
        ends_[team_.rank] = own_rows_ = source_.rows();
        if (team_.size > 1) team_.sum(ends_);
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        model_.samples = static_cast<std::int64_t>(ends_.back());
        if (model_.samples == 0 || source_.columns() == 0)
            throw ShapeError(
                concat("a map cannot be trained on ", model_.samples, " rows of ", source_.columns(), " numbers"));
    }

    bool keyed() const {
        return !source_.header().key.empty() && source_.header().find_text(source_.header().key) != nullptr;
    }

    /// The column of labels and then that of keys, of those that there are.
    std::vector<std::size_t> text_columns() const {
        const Table& header = source_.header();
        std::vector<std::size_t> columns;
        if (!model_.options.label.empty()) {
            const TextColumn* column = header.find_text(model_.options.label);
            if (column == nullptr)
                throw ArgumentError(concat("there is no text column '", model_.options.label, "' for labels"));
            columns.push_back(column - header.text.data());
        }
        if (keyed()) columns.push_back(header.find_text(header.key) - header.text.data());
        return columns;
    }

    /// The survey is one pass, and placing the rows costs two, as it searches twice.
    double passes() const { return model_.options.epochs + 3.0; }

    void advance(Stage stage, double passes_done) {
        progress_ = {stage, static_cast<int>(model_.history.size()), model_.options.epochs, passes_done / passes()};
        detail::tell(control_, progress_);
    }

    void watch(Stage stage, int first_pass, int length) {
        progress_ = {stage, static_cast<int>(model_.history.size()), model_.options.epochs, first_pass / passes()};
        feed_->advanced = [=, this](std::int64_t rows) {
            advance(stage, first_pass + 1.0 * length * rows / own_rows_);
        };
    }

    void say(const std::string& note) const {
        if (control_.note && team_.rank == 0) control_.note(note);
    }

    void remark(const std::string& note) {
        model_.notes.push_back(note);
        say(note);
    }

    /// Gives rank 0 the texts of every rank, in order.
    std::vector<std::string> gathered(std::vector<std::string> texts) const {
        if (team_.size == 1) return texts;
        std::string own;
        for (const std::string& text : std::exchange(texts, {})) own.append(text.c_str()).push_back('\0');
        for (const std::string& bytes : team_.gather(own))
            for (std::size_t at = 0; at < bytes.size(); at += texts.back().size() + 1) texts.emplace_back(&bytes[at]);
        return texts;
    }

    /// Passes on what the reader found. Each rank's has seen its own rows only.
    void take_reader_notes() {
        const std::string& title = model_.options.title;
        for (std::string& note : gathered(source_.header().notes)) {
            // A report gets passed around, so it names the file and not the folders above it.
            const std::size_t name = title.empty() ? std::string::npos : note.find(title + ": ");
            note.erase(0, name == std::string::npos ? 0 : name);
            if (std::ranges::count(model_.notes, note) == 0) remark(note);
        }
    }

    /// Surveys and scales the rows, and sets the first nodes.
    std::optional<detail::Checkpoint> prepare() {
        const Options& options = model_.options;
        watch(Stage::reading, 0, 1);
        const detail::Survey survey = detail::survey(
            *feed_, model_.features,
            detail::rows_for_start(options.start, model_.samples, net_->features, model_.grid().nodes(), options.seed),
            team_, static_cast<std::int64_t>(ends_[team_.rank]) - own_rows_);
        detail::prepare(*net_, *feed_, model_, survey);
        take_reader_notes();
        for (const std::string& note : detail::remarks(model_, survey)) remark(note);
        if (feed_->streamed()) say("the rows do not fit in GPU memory, so each epoch streams them");
        heaviest_ = survey.weights.most;

        std::optional<detail::Checkpoint> checkpoint;
        if (!control_.checkpoint.empty()) checkpoint.emplace(control_.checkpoint, model_, survey, start_.values);
        const auto saved = control_.resume ? checkpoint->load(team_) : std::nullopt;
        if (control_.resume)
            say(saved ? concat("resuming after epoch ", saved->history.size(), " of ", options.epochs)
                      : concat("there is no ", control_.checkpoint, " yet, so training starts from the beginning"));
        const std::int64_t nodes = model_.grid().nodes();
        if (saved) {
            model_.history = saved->history;
            net_->nodes = gpu_.upload(saved->nodes, {nodes, net_->centre.size()});
            if (saved->from_offsets) {
                const Array<float> offsets = detail::padded(gpu_.upload(model_.offsets, {1, net_->features}));
                net_->nodes = (net_->nodes + net_->scaler.apply(offsets)).evaluate();
            }
            net_->smoothing = {options.sigma(static_cast<int>(saved->history.size()) - 1),
                               gpu_.upload(saved->weights, {nodes, 1})};
        } else if (options.start == Start::codebook) {
            net_->set_codebook(gpu_.upload(start_.values, {nodes, net_->features}));
        } else {
            net_->nodes =
                detail::start_nodes(net_->centre, options.start, model_.grid(), survey, net_->scaler, net_->pacer);
        }
        return checkpoint;
    }

    /// Returns the weight at each node.
    std::vector<double> place_rows(const PlacedSink& sink) {
        watch(Stage::mapping, 1 + model_.options.epochs, 2);
        Relay relay(team_, sink);
        const bool with_keys = keyed();
        detail::HitTally hits(model_.grid().nodes());
        const auto placed = [&](const Placed& rows, std::span<const float> weights) {
            hits.add(rows.bmus, weights, model_.options.label.empty() ? std::span<const std::string>() : rows.text);
            if (with_keys) std::ranges::copy(rows.text_columns.back(), std::back_inserter(model_.keys));
            relay.add(rows);
        };
        detail::Tally total = detail::tally(*net_, *feed_, {.placed = placed});
        if (team_.size > 1) {
            relay.flush(ends_);
            hits.gather(team_);
            if (with_keys) model_.keys = gathered(std::move(model_.keys));
            for (double* part : {&total.distance, &total.rows, &total.topographic_errors}) team_.sum({part, 1});
        }
        for (const std::string& note : hits.store(model_, source_.weighted() ? std::optional(heaviest_) : std::nullopt))
            remark(note);
        model_.errors = total.errors();
        model_.history.push_back(model_.errors.quantization);
        if (const auto blank = model_.samples - static_cast<std::int64_t>(total.rows); blank > 0)
            remark(concat(blank, blank == 1 ? " row has" : " rows have",
                          " no known value and no place on the map (BMU -1)"));
        return hits.hits();
    }

    Context gpu_;
    Context::Scope scope_;
    io::TileSource& source_;
    const io::Codebook& start_;
    const Control& control_;
    const Team& team_;
    std::int64_t own_rows_ = 0;
    /// The position after each rank's last row.
    std::vector<double> ends_;
    Model model_;
    Progress progress_;
    double heaviest_ = 1;
    std::optional<detail::Feed> feed_;
    std::optional<detail::Net> net_;
};

} // namespace

Model train(const Context& gpu, io::TileSource& rows, const Options& options, const Control& control) {
    Run run(gpu, rows, options, control);
    run.fit();
    std::vector<std::int32_t> bmus;
    const PlacedSink keep = [&](const Placed& placed) {
        bmus.insert(bmus.end(), placed.bmus.begin(), placed.bmus.end());
    };
    Model model = run.finish(control.placed ? control.placed : keep);
    model.bmus = std::move(bmus);
    run.drop_checkpoint();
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
    Run run(gpu, rows, options, control);
    run.fit();
    Model model;
    detail::write_model_folder(folder, [&](const std::string& draft) {
        io::FileWriter bmus(draft + "/bmus.npy");
        bmus.write(io::npy_header("<i4", {run.samples()}));
        detail::Checksum bmus_sum;
        model = run.finish([&](const Placed& placed) {
            bmus_sum.add(detail::bytes_of(placed.bmus));
            bmus.write(detail::bytes_of(placed.bmus));
            if (control.placed) control.placed(placed);
        });
        bmus.commit();
        detail::write_model_files(model, bmus_sum, draft, [&] { run.poll(); });
    });
    run.drop_checkpoint();
    return model;
}

} // namespace tx::som
