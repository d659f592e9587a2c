// The report's tables: how well the map predicts, what its clusters are, and which rows are odd.
#include <texelate/plot/markup.hpp>
#include <texelate/som/detail/columns.hpp>
#include <texelate/som/detail/pictures.hpp>
#include <texelate/som/detail/profiles.hpp>

#include <numeric>

namespace tx::som::detail {
namespace {

/// A table has at most so many clusters, and so many features, files or labels.
constexpr std::size_t most_shown = 100;

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = {}) {
    return concat('<', tag, attributes, '>', plot::markup_text(text), "</", tag, '>');
}

std::string shaded_cell(const plot::Shaded& cell) {
    const plot::Color color = plot::diverging(cell.share);
    return element("td", cell.text, concat(" style=\"background:", color, ";color:", plot::ink_on(color), '"'));
}

std::string words_cell(std::string_view text) { return element("td", text, " class=\"words\""); }

/// A titled table, whose first row has the names.
std::string table_section(std::string_view id, std::string_view title, std::string_view about,
                          const std::vector<std::string>& names, const std::vector<std::string>& rows) {
    std::string html = concat("<section id=\"", id, "\">", element("h2", title), element("p", about),
                              "\n<div class=\"scroll\" tabindex=\"0\"><table><thead><tr>");
    for (const std::string& name : names) html += element("th", name);
    html += "</tr></thead>\n";
    for (const std::string& row : rows) html += concat("<tr>", row, "</tr>\n");
    return html + "</table></div></section>\n";
}

std::string percent(double share) {
    return share > 0 && share < 5e-5 ? "<0.01%" : plot::rounded(std::round(1e4 * share) / 100, 3) + '%';
}

std::string prediction_section(const Model& model) {
    const Target& target = model.target;
    if (model.options.target.empty()) return "";
    const std::string measured = concat("On ", target.held_out, " rows that were held out of training, ");
    const std::string text =
        target.held_out == 0     ? "No row with a target was held out, so the predictions were not measured."
        : target.classes.empty() ? concat(measured, "R\u00b2 is ", plot::rounded(target.score, 3),
                                          " and the root mean square error is ", plot::rounded(target.error, 3), '.')
                                 : concat(measured, percent(target.score), " of the classes are right.");
    return concat("<section id=\"accuracy\">", element("h2", "Predicting " + model.options.target), element("p", text),
                  "</section>\n");
}

/// A first name, and then those of the clusters.
std::vector<std::string> over_clusters(const std::string& first, std::size_t clusters) {
    std::vector<std::string> names{first};
    for (std::size_t i = 0; i < std::min(clusters, most_shown); ++i) names.push_back(concat(i));
    return names;
}

std::string cluster_sections(const Model& model) {
    const Profiles profiles(model);
    const std::size_t count = std::min(profiles.clusters().size(), most_shown);
    const double total = std::accumulate(model.hits.begin(), model.hits.end(), 0.0);
    std::vector<std::string> segments, features;
    for (std::size_t i = 0; i < count; ++i) {
        const std::int64_t rows = profiles.clusters()[i].rows;
        segments.push_back(concat("<th><i style=\"background:", plot::category(static_cast<int>(i)), "\"></i>", i,
                                  "</th>", element("td", concat(rows)),
                                  element("td", percent(static_cast<double>(rows) / total)),
                                  words_cell(profiles.distinction(i))));
    }
    for (const std::size_t feature : profiles.telling_features(most_shown)) {
        features.push_back(element("th", (model.named ? "" : "column ") + model.features[feature]));
        for (std::size_t i = 0; i < count; ++i) features.back() += shaded_cell(profiles.cell(i, feature));
    }
    const bool whole = count == profiles.clusters().size() && features.size() == model.features.size();
    return table_section("segments", "Clusters",
                         "Each cluster's size, and its mean against that of all the rows where they differ most.",
                         {"Cluster", "Rows", "Share", "What sets it apart"}, segments) +
           table_section("profiles", "Cluster profiles",
                         concat("The mean of each cluster's ", model.means.empty() ? "nodes" : "rows",
                                ", in the data's own units. Red is above that of all the rows, and blue below.",
                                whole ? "" : " This is a part; clusters.csv has them all."),
                         over_clusters("Feature", count), features);
}

std::string share_section(const Model& model, const Breakdown& breakdown, const std::string& kind) {
    if (breakdown.names.empty()) return "";
    const auto counts = rows_by_cluster(model, breakdown);
    std::vector<std::string> rows;
    for (std::size_t i = 0; i < breakdown.names.size(); ++i) {
        double total = 0;
        for (const auto& cluster : counts) total += static_cast<double>(cluster[i]);
        rows.push_back(element("th", breakdown.names[i]));
        for (std::size_t cluster = 0; cluster < std::min(counts.size(), most_shown); ++cluster) {
            const double share = total > 0 ? static_cast<double>(counts[cluster][i]) / total : 0;
            rows.back() += shaded_cell({percent(share), -share});
        }
    }
    return table_section("by-" + kind, "Clusters by " + kind,
                         concat("The share of each ", kind, "'s rows that lies in each cluster."),
                         over_clusters("", counts.size()), rows);
}

std::string odd_section(const Model& model) {
    std::vector<std::string> rows;
    for (const OddRow& odd : model.odd_rows) {
        const std::string why = tx::detail::joined(odd.reasons, "; ", [&](const OddRow::Reason& reason) {
            return concat(model.named ? "" : "column ", reason.column, " is ", reason.value, ", not ", reason.usual);
        });
        rows.push_back(element("th", odd.id.empty() ? row_name(model.files, odd.row) : odd.id) +
                       element("td", plot::rounded(odd.distance, 3)) + element("td", concat(model.clusters[odd.node])) +
                       words_cell(why));
    }
    return rows.empty()
               ? ""
               : table_section("odd", "The oddest rows",
                               concat("The rows furthest from their nodes, where the mean distance is ",
                                      plot::rounded(model.errors.quantization, 3), ". Rows of data count from 1."),
                               {"Row", "Distance", "Cluster", "How it differs from its node"}, rows);
}

std::string score_section(const Model& model) {
    std::vector<std::string> rows;
    for (const ClusterScore& score : model.cluster_scores)
        rows.push_back(
            element("th",
                    concat(score.clusters, score.clusters == std::ranges::max(model.clusters) + 1 ? " (chosen)" : "")) +
            element("td", plot::rounded(score.davies_bouldin, 3)) + element("td", percent(score.explained)));
    return rows.empty()
               ? ""
               : table_section(
                     "score-table", "How many clusters",
                     "A low index marks a good number. texelate som cluster makes another without training again.",
                     {"Clusters", "Davies-Bouldin index", "Variance of the nodes explained"}, rows);
}

} // namespace

std::string findings_html(const Model& model) {
    return concat(prediction_section(model), cluster_sections(model), share_section(model, model.by_file, "file"),
                  share_section(model, model.by_label, "label"), odd_section(model), score_section(model));
}

} // namespace tx::som::detail
