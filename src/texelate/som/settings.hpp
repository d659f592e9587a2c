// The one table of a map's settings. model.json, the command's flags and Python's parameters all go through it.
#pragma once

#include <texelate/som/options.hpp>

namespace tx::som::detail {

struct Setting {
    /// Its key in model.json and, after "--" and with hyphens, its flag.
    std::string name;
    std::string help{};
    /// For a whole number: what --help calls it, and the least and the most that its flag takes.
    std::string value{};
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
    /// Whether a model.json may lack it.
    bool optional = false;
};

/// The same as each_setting for those that `som cluster` can change.
template <class SomOptions, class Visit> void each_cluster_setting(SomOptions& options, const Visit& visit) {
    visit({"clusters", "Groups of nodes (default: from the labels or the scores)", "K", 1, 1000}, options.clusters);
    visit({.name = "cluster_method", .help = "How nodes are grouped (default: kmeans)", .optional = true},
          options.cluster_method);
    visit({"max_clusters", "Score each number of clusters up to this one", "K", 2, 1000, true}, options.max_clusters);
}

/// Calls `visit` with each setting and its place in the options. The two ends of sigma share the flag --sigma.
template <class SomOptions, class Visit> void each_setting(SomOptions& options, const Visit& visit) {
    visit({"rows", "Rows of nodes (default: from the size of the data)", "R", 1, 1 << 22}, options.grid.rows);
    visit({"cols", "Columns of nodes", "C", 1, 1 << 22}, options.grid.cols);
    visit({"grid", "The lattice (default: rect)"}, options.grid.lattice);
    visit({"toroid", "Join the opposite edges of the map"}, options.grid.toroid);
    visit({"epochs", "Passes over the data (default: 10)", "E", 0, 1'000'000}, options.epochs);
    visit(
        {"sigma_start", "The kernel's width in the first and last epochs (default: a quarter of the longer side, 0.5)"},
        options.sigma_start);
    visit({"sigma_end"}, options.sigma_end);
    visit({"cooling", "How sigma falls (default: linear)"}, options.cooling);
    visit({"kernel", "The neighbourhood (default: gaussian)"}, options.kernel);
    visit({"distance", "How rows find their nodes (default: euclidean)"}, options.metric);
    visit({"scale", "Bring the columns to one scale (default: none)"}, options.scaling);
    visit({"init", "pca (the default), sample, or a codebook in a .npy, .wts or .cod file"}, options.start);
    visit({"seed", "Picks the rows for --init sample (default: 0)", "S", 0, INT64_MAX}, options.seed);
    each_cluster_setting(options, visit);
}

} // namespace tx::som::detail
