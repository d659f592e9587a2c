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

/// A numpy matrix as tiles, which are never copied, with its names, weights and labels.
class NumpyRows final : public io::TileSource {
public:
    /// Row i has the label labels[codes[i]]. Whatever is empty is not there.
    NumpyRows(const Input<float>& values, const Names& names, std::span<const float> weights = {},
              std::span<const std::int32_t> codes = {}, Names labels = {}, Names notes = {})
        : values_(span_of(values)), weights_(weights), codes_(codes), labels_(std::move(labels)) {
        header_.named = !names.empty();
        header_.notes = std::move(notes);
        if (values.ndim() == 2) rows_ = static_cast<std::int64_t>(values.shape(0));
        const auto fits = [&](const auto& column) { return column.empty() || std::ssize(column) == rows_; };
        if (values.ndim() != 2 || !fits(weights) || !fits(codes) || (header_.named && names.size() != values.shape(1)))
            throw ShapeError("the rows, names, weights and labels do not fit together");
        header_.names = header_.named ? names : numbered_names(static_cast<std::int64_t>(values.shape(1)));
        if (!codes.empty()) header_.text.push_back({"label", {}});
    }

    const Table& header() const override { return header_; }
    std::int64_t rows() override { return rows_; }
    void seek(std::int64_t row) override { next_ = std::clamp<std::int64_t>(row, 0, rows_); }
    bool weighted() const override { return !weights_.empty(); }

    bool read(std::int64_t count, io::Tile& tile) override {
        tile = {};
        tile.rows = std::min(count, rows_ - next_);
        tile.values = values_.subspan(next_ * columns(), tile.rows * columns());
        if (weighted()) tile.weights.assign(weights_.begin() + next_, weights_.begin() + next_ + tile.rows);
        if (!codes_.empty()) {
            Names& cells = tile.text.emplace_back();
            for (const std::int32_t code : codes_.subspan(next_, tile.rows)) cells.push_back(labels_.at(code));
        }
        next_ += tile.rows;
        return tile.rows > 0;
    }

private:
    std::span<const float> values_;
    std::span<const float> weights_;
    std::span<const std::int32_t> codes_;
    Names labels_;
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
    if (settings.contains("codebook")) {
        const auto nodes = nb::cast<Input<float>>(settings["codebook"]);
        if (nodes.ndim() != 3) throw ShapeError("init: a codebook has shape (rows, cols, features)");
        const std::int64_t* sides = nodes.shape_ptr();
        options.codebook = {sides[0], sides[1], sides[2], {nodes.data(), nodes.data() + nodes.size()}};
    }
    return options;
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
    return parts;
}

nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

} // namespace

void bind_som(nb::module_& module) {
    nb::class_<som::Model> model(module, "Model");
    model.def("describe", &describe);
    def(model, "save", &som::save);
    def(model, "export", &som::export_file);
    def(model, "report", &som::report);
    model.def("picture", [](const som::Model& self, std::string_view name) {
        return as_bytes(released([&] { return picture(self, name); }));
    });
    model.def("misfit_note", &som::misfit_note);
    model.def("serialize", [](const som::Model& self) { return as_bytes(serialize(self)); });
    model.def("map", [](const som::Model& self, const Context& gpu, const Input<float>& values) {
        NumpyRows rows(values, {});
        const som::Mapping found = released([&] { return som::map(gpu, self, rows, watched()); });
        return std::tuple(to_numpy(found.bmus), found.errors.quantization, found.errors.topographic);
    });
    def(module, "load_model", [](const std::string& folder) { return som::load(folder); });
    module.def("deserialize_model",
               [](const nb::bytes& data) { return som::deserialize(std::string_view(data.c_str(), data.size())); });
    module.def("train", [](const Context& gpu, const Dict& settings, const Input<float>& values, const Names& names,
                           const Input<float>& weights, const Input<std::int32_t>& codes, const Names& labels,
                           const Names& notes, Progress progress) {
        som::Options options = options_from(settings);
        if (codes.size() > 0) options.label = "label";
        NumpyRows rows(values, names, span_of(weights), span_of(codes), labels, notes);
        return released([&] { return som::train(gpu, rows, options, watched(progress)); });
    });
}

} // namespace tx::python
