#include <texelate/som/detail/pictures.hpp>

#include <texelate/core/text.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/som/detail/profiles.hpp>

#include <limits>
#include <map>
#include <numeric>

namespace tx::som {
namespace detail {
namespace {

/// The nodes' cells, and if asked the borders of the clusters.
plot::Mosaic mosaic_of(const Model& model, bool borders) {
    Grid flat = model.grid();
    flat.toroid = false;
    plot::Mosaic mosaic{.centres = {}, .hexagons = flat.lattice == Lattice::hex};
    for (int node = 0; node < flat.nodes(); ++node) {
        mosaic.centres.push_back({flat.position(node)[0], flat.position(node)[1]});
        for (const int other : {node + 1, node + flat.cols - 1, node + flat.cols, node + flat.cols + 1})
            if (borders && other < flat.nodes() && model.clusters[other] != model.clusters[node] &&
                flat.separation(node, other) == 4)
                mosaic.borders.push_back({node, other});
    }
    return mosaic;
}

std::vector<std::string> cluster_names(const Model& model) {
    std::vector<std::string> names;
    for (int i = 0, last = std::ranges::max(model.clusters); i <= last; ++i) names.push_back(concat(i));
    return names;
}

plot::Figure draw_rows(const Model& model, const plot::Mosaic& mosaic, plot::Heading& heading) {
    const bool labelled = !model.labels.empty();
    const double each = std::ceil(std::max(std::accumulate(model.hits.begin(), model.hits.end(), 0.0) / 6000, 1.0));
    heading = {"Rows", concat("A dot for ", each > 1 ? concat("every ", plot::rounded(each), " rows") : "each row",
                              " at its node, coloured by ", labelled ? "label." : "cluster.")};
    // The labels keep their colours from the picture of labels, and those that it lacks follow.
    std::vector<std::int32_t> colors = label_colors(model);
    std::vector<std::string> names(colors.size());
    for (std::size_t i = 0, next = colors.size() - std::ranges::count(colors, -1); i < colors.size(); ++i) {
        if (colors[i] < 0) colors[i] = static_cast<std::int32_t>(next++);
        names[colors[i]] = model.labels[i];
    }
    std::vector<std::vector<std::int32_t>> dots(model.hits.size());
    double owed = 0.5; // What one node's rows leave of a dot carries over to the next.
    for (std::size_t node = 0; node < dots.size(); ++node) {
        const auto add = [&](std::int64_t rows, std::int32_t kind) {
            for (owed += static_cast<double>(rows) / each; owed >= 1; --owed) dots[node].push_back(kind);
        };
        std::int64_t rest = model.hits[node];
        for (std::size_t i = 0; labelled && i < model.node_labels[node].size(); ++i) {
            const std::int64_t rows = std::min(model.node_labels[node][i].rows, rest);
            add(rows, colors[model.node_labels[node][i].label]);
            rest -= rows;
        }
        add(rest, labelled ? -1 : model.clusters[node]);
    }
    return plot::dot_map(heading, mosaic, dots, labelled ? names : cluster_names(model));
}

plot::Figure draw_profiles(const Model& model, plot::Heading& heading) {
    heading = {"Cluster profiles", "Each cluster's mean: red is above that of all rows, and blue below."};
    const Profiles profiles(model);
    std::vector<std::string> clusters = cluster_names(model), features;
    if (clusters.size() > 40) clusters.resize(40), heading.title += " (the first 40)";
    std::vector<plot::Shaded> cells;
    for (const std::size_t feature : profiles.telling_features(40)) {
        features.push_back((model.named ? "" : "column ") + model.features[feature]);
        for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster)
            cells.push_back(profiles.cell(cluster, feature));
    }
    return plot::heat_table(heading, features, clusters, cells);
}

plot::Figure draw_prediction(const Model& model, const plot::Mosaic& mosaic, plot::Heading& heading) {
    heading = {"Prediction", concat("The '", model.options.target, "' that each node predicts.")};
    const std::vector<std::string>& classes = model.target.classes;
    if (classes.empty()) return plot::heat_maps(heading, mosaic, {{"", model.target.nodes}});
    std::vector<std::int32_t> kinds(model.hits.size());
    for (int node = 0; node < std::ssize(kinds); ++node)
        kinds[node] = static_cast<std::int32_t>(std::ranges::find(classes, model.prediction(node)) - classes.begin());
    return plot::category_map(heading, mosaic, kinds, classes);
}

plot::Figure draw_scores(const Model& model, plot::Heading& heading) {
    heading = {"Cluster scores", "The Davies-Bouldin index. Less means tighter clusters, further apart."};
    std::vector<double> values;
    for (const ClusterScore& score : model.cluster_scores)
        if (score.clusters == std::ssize(values) + model.cluster_scores[0].clusters)
            values.push_back(score.davies_bouldin);
    return plot::line_chart(heading, values, "clusters", model.cluster_scores[0].clusters);
}

plot::Figure draw_figure(const Model& model, std::string_view name, plot::Heading& heading) {
    if (std::ranges::count(picture_names(model), name) == 0)
        throw ArgumentError(concat("this model has no picture named '", name, "'"));
    if (name == "profiles") return draw_profiles(model, heading);
    if (name == "scores") return draw_scores(model, heading);
    const plot::Mosaic mosaic = mosaic_of(model, name == "components" || name == "codes" || name == "rows");
    if (name == "rows") return draw_rows(model, mosaic, heading);
    if (name == "prediction") return draw_prediction(model, mosaic, heading);
    if (name == "codes") {
        const std::vector<plot::Layer> layers = components(model, 10);
        heading = {"Codes",
                   concat("A wedge for each ",
                          layers.size() < model.features.size() ? "of the 10 features that vary most" : "feature",
                          ", larger where it is high.")};
        return plot::fan_map(heading, mosaic, layers);
    }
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
                                           ? "Each feature over the map in its own units, with the clusters' borders."
                                           : concat("The ", layers.size(), " of ", model.features.size(),
                                                    " features that vary most over the map, in their own units.")};
        return plot::heat_maps(heading, mosaic, layers);
    }
    std::vector<std::string> names;
    if (name == "clusters") {
        constexpr const char* methods[] = {"k-means", "average linkage", "Ward's linkage"};
        heading = {"Clusters",
                   concat("The nodes, grouped by ", methods[static_cast<int>(model.options.cluster_method)], '.')};
        return plot::category_map(heading, mosaic, model.clusters, cluster_names(model));
    }
    if (name == "labels") {
        heading = {"Labels", concat("The commonest '", model.options.label, "' at each node. Grey nodes have none.")};
        const std::vector<std::int32_t> colors = label_colors(model);
        for (std::size_t i = 0; i < colors.size(); ++i)
            if (colors[i] >= 0) names.push_back(model.labels[i]);
        std::vector<std::int32_t> kinds;
        for (const auto& top : model.node_labels) kinds.push_back(top.empty() ? -1 : colors[top[0].label]);
        return plot::category_map(heading, mosaic, kinds, names);
    }
    heading = {"Quantization error", "Mean distance from a row to its node, as training went on."};
    return plot::line_chart(heading, model.history, "epochs finished");
}

Picture draw_picture(const Model& model, std::string_view name) {
    plot::Heading heading;
    const plot::Figure figure = draw_figure(model, name, heading);
    return {std::string(name),      heading,       figure.canvas.png(), figure.canvas.svg(), figure.canvas.width(),
            figure.canvas.height(), figure.mosaics};
}

} // namespace

std::vector<plot::Layer> components(const Model& model, std::size_t most) {
    const std::vector<Transform> transforms = transforms_of(model);
    const std::size_t count = model.features.size();
    // The least key comes first, and among equals the first feature.
    std::multimap<double, plot::Layer> chosen;
    for (std::size_t feature = 0; feature < count; ++feature) {
        plot::Layer layer{(model.named ? "" : "column ") + model.features[feature], {}};
        for (std::size_t i = feature; i < model.codebook.size(); i += count) layer.values.push_back(model.codebook[i]);
        if (std::ranges::count(model.dates, model.features[feature]) > 0) layer.name += " (days from 1970)";
        const Transform& transform = transforms[feature];
        double mean = 0, squares = 0;
        for (const float value : layer.values) mean += transform.apply(value) / layer.values.size();
        for (const float value : layer.values) squares += std::pow(transform.apply(value) - mean, 2);
        if (transform.kind != Transform::Kind::none)
            layer.curve = [transform](double value) { return transform.apply(value); };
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
    std::vector<std::string> names{"umatrix",  "labels", "prediction", "hits",       "rows",    "clusters",
                                   "profiles", "scores", "codes",      "components", "training"};
    if (model.target.nodes.empty()) std::erase(names, "prediction");
    if (model.cluster_scores.empty()) std::erase(names, "scores");
    if (model.labels.empty()) std::erase(names, "labels");
    return names;
}

std::string picture(const Model& model, std::string_view name) {
    model.check();
    return detail::draw_picture(model, name).png;
}

std::string picture_svg(const Model& model, std::string_view name) {
    model.check();
    return detail::draw_picture(model, name).svg;
}

} // namespace tx::som
