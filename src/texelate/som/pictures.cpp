#include <texelate/som/detail/pictures.hpp>

#include <texelate/core/text.hpp>

#include <limits>
#include <map>
#include <numeric>

namespace tx::som {
namespace detail {
namespace {

plot::Figure draw_figure(const Model& model, std::string_view name, plot::Heading& heading) {
    plot::Mosaic mosaic{.centres = {}, .hexagons = model.grid().lattice == Lattice::hex};
    for (int node = 0; node < model.grid().nodes(); ++node)
        mosaic.centres.push_back({model.grid().position(node)[0], model.grid().position(node)[1]});
    if (name == "umatrix") {
        heading = {"U-matrix", "Mean distance to adjacent nodes. Light ridges part dark groups."};
        return plot::heat_maps(heading, mosaic, {{"", model.umatrix}});
    }
    if (name == "hits") {
        const bool weighted = !model.node_weights.empty();
        heading = {"Hits",
                   concat(weighted ? "The weight of the rows" : "Rows", " at each node. Grey nodes have none.")};
        plot::Layer layer;
        for (std::size_t node = 0; node < model.hits.size(); ++node) {
            const double rows = weighted ? std::min(model.node_weights[node], 3e38) : model.hits[node];
            layer.values.push_back(rows > 0 ? rows : std::numeric_limits<float>::quiet_NaN());
        }
        return plot::heat_maps(heading, mosaic, {layer});
    }
    if (name == "components") {
        const std::vector<plot::Layer> layers = components(model);
        heading = {"Component planes", layers.size() == model.features.size()
                                           ? "Each feature over the map, in its own units."
                                           : concat("The ", layers.size(), " of ", model.features.size(),
                                                    " features that vary most over the map, in their own units.")};
        return plot::heat_maps(heading, mosaic, layers);
    }
    std::vector<std::string> names;
    if (name == "clusters") {
        heading = {"Clusters", "The nodes, grouped by k-means."};
        for (int i = 0, last = std::ranges::max(model.clusters); i <= last; ++i) names.push_back(concat(i));
        return plot::category_map(heading, mosaic, model.clusters, names);
    }
    if (name == "labels" && !model.labels.empty()) {
        heading = {"Labels", concat("The commonest '", model.options.label, "' at each node. Grey nodes have none.")};
        const std::vector<std::int32_t> colors = label_colors(model);
        for (std::size_t i = 0; i < colors.size(); ++i)
            if (colors[i] >= 0) names.push_back(model.labels[i]);
        std::vector<std::int32_t> kinds;
        for (const auto& top : model.node_labels) kinds.push_back(top.empty() ? -1 : colors[top[0].label]);
        return plot::category_map(heading, mosaic, kinds, names);
    }
    if (name != "training") throw ArgumentError(concat("this model has no picture named '", name, "'"));
    heading = {"Quantization error", "Mean distance from a row to its node, as training went on."};
    return plot::line_chart(heading, model.history, "epochs finished");
}

Picture draw_picture(const Model& model, std::string_view name) {
    plot::Heading heading;
    const plot::Figure figure = draw_figure(model, name, heading);
    return {std::string(name),      heading,       figure.canvas.png(), figure.canvas.width(),
            figure.canvas.height(), figure.mosaics};
}

} // namespace

std::vector<plot::Layer> components(const Model& model) {
    constexpr std::size_t most = 36;
    const std::size_t count = model.features.size();
    // The least key comes first, and among equals the first feature.
    std::multimap<double, plot::Layer> chosen;
    for (std::size_t feature = 0; feature < count; ++feature) {
        plot::Layer layer{(model.named ? "" : "column ") + model.features[feature], {}};
        for (std::size_t i = feature; i < model.codebook.size(); i += count) layer.values.push_back(model.codebook[i]);
        const double mean = std::accumulate(layer.values.begin(), layer.values.end(), 0.0) / layer.values.size();
        double squares = 0;
        for (const float value : layer.values) squares += (value - mean) * (value - mean);
        chosen.emplace(count > most ? -squares / model.scales[feature] / model.scales[feature] : 0, std::move(layer));
        if (chosen.size() > most) chosen.erase(std::prev(chosen.end()));
    }
    std::vector<plot::Layer> layers;
    for (auto& entry : chosen) layers.push_back(std::move(entry.second));
    return layers;
}

std::vector<std::int32_t> label_colors(const Model& model) {
    std::vector<std::int32_t> colors(model.labels.size(), -1);
    for (const auto& top : model.node_labels)
        if (!top.empty()) colors[top[0].label] = 0;
    std::int32_t next = 0;
    for (std::int32_t& color : colors)
        if (color == 0) color = next++;
    return colors;
}

std::vector<Picture> draw_all(const Model& model, const std::function<void()>& poll) {
    std::vector<Picture> pictures;
    for (const std::string& name : picture_names(model)) {
        if (poll) poll();
        pictures.push_back(draw_picture(model, name));
    }
    return pictures;
}

} // namespace detail

std::vector<std::string> picture_names(const Model& model) {
    std::vector<std::string> names{"umatrix", "labels", "hits", "clusters", "components", "training"};
    if (model.labels.empty()) std::erase(names, "labels");
    return names;
}

std::string picture(const Model& model, std::string_view name) {
    model.check();
    return detail::draw_picture(model, name).png;
}

} // namespace tx::som
