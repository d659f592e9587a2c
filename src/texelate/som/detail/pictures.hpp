// A model's pictures, drawn once for both the folder and the report.
#pragma once

#include <texelate/plot/charts.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

struct Picture {
    std::string name;
    plot::Heading heading;
    std::string png;
    int width = 0;
    int height = 0;
    std::vector<plot::Placement> mosaics;
};

/// The features that get a component plane: all of them in order, or the 36 that vary most over the map.
std::vector<std::size_t> shown_features(const Model& model);
/// One feature of every node, in the data's own units.
std::vector<float> component(const Model& model, std::size_t feature);
/// A feature's name for a reader.
std::string feature_title(const Model& model, std::size_t feature);
/// For each label, its place among those that are the majority at some node, or -1.
std::vector<std::int32_t> label_colors(const Model& model);

/// `poll` is called before each picture.
std::vector<Picture> draw_all(const Model& model, const std::function<void()>& poll = {});
std::string report_page(const Model& model, const std::vector<Picture>& pictures);

} // namespace tx::som::detail
