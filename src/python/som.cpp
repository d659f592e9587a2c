// Training, using and storing self-organizing maps.
#include "bindings.hpp"

#include <texelate/core/text.hpp>

namespace tx::python {
namespace {

using som::detail::each_setting;
using som::detail::Setting;
using Names = std::vector<std::string>;
using Dict = nb::typed<nb::dict, nb::str, nb::any>;
using Progress = std::optional<Callback<nb::object(std::string, int, int, double)>>;

/// A column of text: its name, a number for each row, and the text for each number.
using Coded = std::tuple<std::string, Input<std::int32_t>, Names>;

/// A numpy matrix as tiles, which are never copied, with its names, weights and columns of text.
class NumpyRows final : public io::TileSource {
public:
    /// No weights are none. `dates` are some of the names.
    NumpyRows(Input<float> values, const Names& names, bool named, Input<float> weights, std::vector<Coded> text,
              Names dates, Names notes)
        : values_(std::move(values)), weights_(std::move(weights)),
          text_(std::move(text)), header_{.names = names,
                                          .named = named,
                                          .notes = std::move(notes),
                                          .dates = std::move(dates)} {
        bool fits = values_.ndim() == 2 && names.size() == values_.shape(1);
        if (fits) rows_ = static_cast<std::int64_t>(values_.shape(0));
        for (const Coded& column : text_) {
            header_.text.push_back({std::get<0>(column), {}});
            fits = fits && std::get<1>(column).size() == values_.shape(0);
        }
        if (!fits || (weights_.size() > 0 && weights_.size() != values_.shape(0)))
            throw ShapeError("the rows, names, weights and labels do not fit together");
    }

    const Table& header() const override { return header_; }
    std::int64_t rows() override { return rows_; }
    void seek(std::int64_t row) override { next_ = std::clamp<std::int64_t>(row, 0, rows_); }
    bool weighted() const override { return weights_.size() > 0; }

    bool read(std::int64_t count, io::Tile& tile) override {
        tile = {};
        tile.rows = std::min(count, rows_ - next_);
        tile.values = span_of(values_).subspan(next_ * columns(), tile.rows * columns());
        if (weighted()) tile.weights.assign(weights_.data() + next_, weights_.data() + next_ + tile.rows);
        for (const auto& [name, codes, words] : text_) {
            Names& cells = tile.text.emplace_back();
            for (const std::int32_t code : span_of(codes).subspan(next_, tile.rows)) cells.push_back(words.at(code));
        }
        next_ += tile.rows;
        return tile.rows > 0;
    }

private:
    Input<float> values_, weights_;
    std::vector<Coded> text_;
    Table header_;
    std::int64_t rows_ = 0;
    std::int64_t next_ = 0;
};

/// Lets Ctrl-C through at every step, and tells `progress` (stage, epoch, epochs, share done).
som::Control watched(Progress progress = {}) {
    som::Control control;
    control.poll = check_signals;
    control.progress = [progress](const som::Progress& now) {
        constexpr const char* stages[] = {"reading", "training", "mapping"};
        check_signals();
        const WithGil acquired;
        if (progress) (*progress)(stages[static_cast<int>(now.stage)], now.epoch, now.epochs, now.done);
        return true;
    };
    return control;
}

/// scikit-learn has its own word for a seed.
const char* parameter_name(const Setting& setting) {
    return setting.name == "seed" ? "random_state" : setting.name.c_str();
}

som::Options options_from(const nb::dict& settings) {
    som::Options options;
    each_setting(options, [&]<class T>(const Setting& setting, T& value) {
        const char* const name = parameter_name(setting);
        if (!settings.contains(name)) return;
        const nb::object given = settings[name];
        try {
            if constexpr (std::is_enum_v<T>) {
                value = som::parse<T>(nb::str(given).c_str());
            } else if (!nb::try_cast(given, value)) {
                throw ArgumentError(concat(nb::repr(given).c_str(), " is of the wrong type, or out of range"));
            }
        } catch (const ArgumentError& error) {
            throw ArgumentError(concat(name, ": ", error.what()));
        }
    });
    const auto take = [&](const char* name, auto& value) {
        if (settings.contains(name)) value = nb::cast<std::remove_reference_t<decltype(value)>>(settings[name]);
    };
    Names transforms;
    std::vector<std::pair<std::string, double>> weights;
    take("label", options.label), take("categorical", options.categorical), take("target", options.target);
    take("transforms", transforms), take("column_weights", weights), take("parse", options.reading.options.parse);
    for (const std::string& text : transforms) options.transforms.push_back(som::parse_transform(text));
    for (const auto& [column, weight] : weights) options.column_weights.push_back({column, weight});
    // A caller holds rows out before fit, and has no words for a missing value.
    options.holdout = 0;
    options.target_kind = options.target == options.label ? som::TargetKind::classes : som::TargetKind::numbers;
    options.reading.literal = !options.target.empty() || !options.categorical.empty();
    if (settings.contains("codebook")) {
        const auto nodes = nb::cast<Input<float>>(settings["codebook"]);
        if (nodes.ndim() != 3) throw ShapeError("init: a codebook has shape (rows, cols, features)");
        const std::int64_t* sides = nodes.shape_ptr();
        options.codebook = {sides[0], sides[1], sides[2], {nodes.data(), nodes.data() + nodes.size()}};
    }
    return options;
}

void describe_steps(const som::Model& model, nb::dict& parts) {
    const som::Options& options = model.options;
    nb::dict categories, transforms, weights;
    for (const som::Categories& column : model.categories) categories[nb::cast(column.column)] = column.values;
    for (const som::Transform& step : options.transforms)
        transforms[nb::cast(step.column)] = som::transform_text({step.kind, step.cofactor});
    for (const som::ColumnWeight& given : options.column_weights) weights[nb::cast(given.column)] = given.weight;
    parts["categories"] = categories;
    parts["transforms"] = transforms;
    parts["column_weights"] = weights;
    parts["parse"] = options.reading.options.parse;
    parts["target"] = options.target;
    parts["classes"] = model.target.classes;
    parts["predictions"] = to_numpy(model.target.nodes);
}

void describe_findings(const som::Model& model, nb::dict& parts) {
    std::vector<std::int64_t> sizes(std::ranges::max(model.clusters) + 1);
    for (std::size_t node = 0; node < model.hits.size(); ++node) sizes[model.clusters[node]] += model.hits[node];
    nb::dict scores;
    for (const som::ClusterScore& score : model.cluster_scores)
        scores[nb::int_(score.clusters)] = std::pair(score.davies_bouldin, score.explained);
    parts["sizes"] = to_numpy(sizes);
    parts["scores"] = scores;
    parts["has_distances"] = !model.distances.empty();
}

/// Everything about a model that the estimator shows.
Dict describe(const som::Model& model) {
    nb::dict settings;
    each_setting(model.options, [&]<class T>(const Setting& setting, const T& value) {
        if constexpr (std::is_enum_v<T>) {
            settings[parameter_name(setting)] = som::name_of(value);
        } else {
            settings[parameter_name(setting)] = value;
        }
    });
    Names labels;
    for (int node = 0; node < std::ssize(model.node_labels); ++node) labels.emplace_back(model.label_of(node));
    nb::dict parts;
    parts["settings"] = settings;
    parts["features"] = model.features;
    parts["named"] = model.named;
    parts["codebook"] = to_numpy(model.codebook);
    parts["origins"] = to_numpy(model.origins.empty() ? model.offsets : model.origins);
    parts["weights"] = to_numpy(model.node_weights);
    parts["offsets"] = to_numpy(model.offsets);
    parts["scales"] = to_numpy(model.scales);
    parts["bmus"] = to_numpy(model.bmus);
    parts["umatrix"] = to_numpy(model.umatrix);
    parts["hits"] = to_numpy(model.hits);
    parts["clusters"] = to_numpy(model.clusters);
    parts["history"] = to_numpy(model.history);
    parts["errors"] = std::pair{model.errors.quantization, model.errors.topographic};
    parts["train_seconds"] = model.train_seconds;
    parts["labels"] = labels;
    parts["notes"] = model.notes;
    describe_steps(model, parts);
    describe_findings(model, parts);
    return parts;
}

nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

} // namespace

void bind_som(nb::module_& module) {
    nb::class_<NumpyRows>(module, "Rows")
        .def(nb::init<Input<float>, const Names&, bool, Input<float>, std::vector<Coded>, Names, Names>());
    nb::class_<som::Model> model(module, "Model");
    model.def("describe", &describe);
    def(model, "save", &som::save);
    def(model, "export", &som::export_file);
    def(model, "report", &som::report);
    model.def("picture", [](const som::Model& self, std::string_view name) {
        return as_bytes(released([&] { return picture(self, name); }));
    });
    def(model, "picture_svg", &som::picture_svg);
    model.def("profiles", [](const som::Model& self) {
        std::vector<double> means;
        for (const som::ClusterProfile& profile : som::cluster_profiles(self))
            means.insert(means.end(), profile.means.begin(), profile.means.end());
        return to_numpy(means);
    });
    model.def("misfit_note", &som::misfit_note);
    model.def("serialize", [](const som::Model& self) { return as_bytes(serialize(self)); });
    model.def("map", [](const som::Model& self, const Context& gpu, NumpyRows& rows) {
        som::Mapping found = released([&] { return som::map(gpu, self, rows, watched()); });
        // A caller who passes NaN knows of it, so that remark, which comes first, is no warning.
        if (std::ranges::min(found.known) < std::ssize(self.features)) found.notes.erase(found.notes.begin());
        return std::tuple(to_numpy(found.bmus), to_numpy(found.distances), found.errors.quantization,
                          found.errors.topographic, found.notes);
    });
    model.def("scaled", [](const som::Model& self, const Context& gpu, NumpyRows& rows) {
        return to_numpy(released([&] { return som::scaled_rows(gpu, self, rows); }));
    });
    model.def("outliers", [](const som::Model& self, const Input<float>& distances) {
        std::vector<double> shares(distances.size());
        std::ranges::transform(span_of(distances), shares.begin(),
                               [&](float distance) { return self.outlier(distance); });
        return to_numpy(shares);
    });
    model.def("clustered", [](som::Model self, const Context& gpu, const Dict& settings) {
        const som::Options given = options_from(settings);
        self.options.clusters = given.clusters;
        self.options.cluster_method = given.cluster_method;
        self.options.max_clusters = given.max_clusters;
        released([&] { som::cluster(gpu, self, {.poll = check_signals}); });
        return self;
    });
    def(module, "load_model", [](const std::string& folder) { return som::load(folder); });
    module.def("deserialize_model",
               [](const nb::bytes& data) { return som::deserialize(std::string_view(data.c_str(), data.size())); });
    module.def("train", [](const Context& gpu, const Dict& settings, NumpyRows& rows, Progress progress) {
        const som::Options options = options_from(settings);
        return released([&] { return som::train(gpu, rows, options, watched(progress)); });
    });
}

} // namespace tx::python
