// A model's pictures, drawn once for both the folder and the report.
#pragma once

#include <texelate/plot/charts.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

struct Picture {
    std::string name;
    plot::Heading heading;
    std::string png;
    std::string svg;
    int width = 0;
    int height = 0;
    std::vector<plot::Placement> mosaics;
};

/// The component planes, in the data's own units: of all the features in order, or the `most` that vary most over the
/// map.
std::vector<plot::Layer> components(const Model& model, std::size_t most = 36);
/// For each label, its place among those that are the majority at some node, or -1.
std::vector<std::int32_t> label_colors(const Model& model);

/// `poll` is called before each picture.
std::vector<Picture> draw_all(const Model& model, const std::function<void()>& poll = {});
/// The report's sections on predictions, clusters and odd rows, as HTML.
std::string findings_html(const Model& model);
std::string report_page(const Model& model, const std::vector<Picture>& pictures);

} // namespace tx::som::detail
