// `texelate som cluster`.
#include "som.hpp"

#include <texelate/som/detail/profiles.hpp>
#include <texelate/som/som.hpp>

#include <filesystem>

namespace tx::cli {
namespace {

struct ClusterArguments {
    Common common;
    som::Options options;
    std::string folder;
};

std::string column_text(std::string text, std::size_t width) {
    return text.append(width - std::min(text.size(), width - 1), ' ');
}

void run_cluster(const Command& command, const ClusterArguments& given) {
    som::Model model = som::load(given.folder);
    // The method stays unless it is given, and the number of clusters unless that or the search is.
    if (command.count("--cluster-method") > 0) model.options.cluster_method = given.options.cluster_method;
    if (given.options.clusters > 0 || given.options.max_clusters > 0) model.options.clusters = given.options.clusters;
    if (given.options.max_clusters > 0) model.options.max_clusters = given.options.max_clusters;
    som::cluster(Context::headless(given.common.context), model, {.poll = check_interrupt});
    som::save(model, given.folder);
    if (model.means.empty())
        note("this model was saved without the means of its rows, so its profiles are those of its nodes; train it "
             "again for exact ones");
    if (given.common.json) {
        detail::Json result = cluster_json(model);
        result["model"] = given.folder;
        return print(detail::json_text(result));
    }
    if (!model.cluster_scores.empty()) print("clusters  Davies-Bouldin  explained");
    for (const som::ClusterScore& score : model.cluster_scores)
        print(column_text(concat(score.clusters), 10) + column_text(plot::rounded(score.davies_bouldin, 3), 16) +
              plot::rounded(score.explained, 3));
    print("\ncluster  rows       what sets it apart");
    const som::detail::Profiles profiles(model);
    for (std::size_t i = 0; i < profiles.clusters().size(); ++i)
        print(column_text(concat(i), 9) + column_text(concat(profiles.clusters()[i].rows), 11) +
              detail::one_line(profiles.distinction(i)));
    print(concat("\nreport   ", (std::filesystem::path(given.folder) / "report.html").string()));
}

} // namespace

detail::Json cluster_json(const som::Model& model) {
    detail::Json scores = detail::Json::array();
    for (const som::ClusterScore& score : model.cluster_scores)
        scores.push_back(
            {{"clusters", score.clusters}, {"davies_bouldin", score.davies_bouldin}, {"explained", score.explained}});
    return {{"clusters", std::ranges::max(model.clusters) + 1},
            {"cluster_method", som::name_of(model.options.cluster_method)},
            {"cluster_scores", scores}};
}

void add_som_cluster(Command& parent) {
    const auto given = std::make_shared<ClusterArguments>();
    Command& command =
        add_command(parent, "cluster", "Group a trained map's nodes again, and rewrite its tables, pictures and report",
                    {"texelate som cluster penguins --clusters 4 --cluster-method ward"});
    add_text(command, "DIR", "", given->folder, "The model folder")->required();
    som::detail::each_cluster_setting(given->options, [&](const som::detail::Setting& setting, auto& value) {
        add_setting(command, setting, value);
    });
    add_common_flags(command, given->common);
    command.callback([&command, given] { run_cluster(command, *given); });
}

} // namespace tx::cli
