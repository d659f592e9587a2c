// Fills in assets/report.html. Whatever came from the user's file is escaped, for the page or for its data block.
#include <texelate/core/assets.hpp>
#include <texelate/core/encoding.hpp>
#include <texelate/core/json.hpp>
#include <texelate/core/version.hpp>
#include <texelate/plot/markup.hpp>
#include <texelate/som/detail/pictures.hpp>

#include <map>

namespace tx::som {
namespace detail {
namespace {

using plot::markup_text;
using tx::detail::Json;

/// JSON that cannot end the script element around it.
std::string script_text(const Json& json) {
    std::string safe;
    for (const char c : tx::detail::json_text(json)) c == '<' ? safe += "\\u003c" : safe += c;
    return safe;
}

Json brief_values(const std::vector<float>& values) {
    Json list;
    for (const float value : values) list.push_back(tx::detail::json_number(plot::rounded(value, 5)));
    return list;
}

/// What the script shows for a node.
Json hover_data(const Model& model) {
    std::vector<plot::Layer> shown = components(model);
    shown.resize(std::min<std::size_t>(shown.size(), (1 << 20) / model.hits.size())); // Keeps the page light.
    Json features = Json::array(), colors = Json::array();
    for (const plot::Layer& layer : shown)
        features.push_back({{"name", layer.name}, {"values", brief_values(layer.values)}});
    for (const int index : label_colors(model)) colors.push_back(plot::to_text(plot::category(index)));
    return {{"rows", model.grid().rows},
            {"cols", model.grid().cols},
            {"hex", model.grid().lattice == Lattice::hex},
            {"hits", model.hits},
            {"umatrix", brief_values(model.umatrix)},
            {"clusters", model.clusters},
            {"labels", model.labels},
            {"colors", colors},
            {"counts", model.node_labels},
            {"features", features}};
}

std::string figure_html(const Picture& picture) {
    Json mosaics = Json::array();
    for (const plot::Placement& p : picture.mosaics) mosaics.push_back({p.origin.x, p.origin.y, p.pitch});
    return concat("<figure id=\"", picture.name, "\" data-mosaics=\"", script_text(mosaics), "\"><img alt=\"",
                  markup_text(picture.heading.title + ". " + picture.heading.subtitle), "\" width=\"", picture.width,
                  "\" height=\"", picture.height, "\" src=\"", plot::png_url(picture.png), "\"></figure>\n");
}

std::string definitions(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string list;
    for (const auto& entry : entries)
        list += concat("<div><dt>", entry.first, "</dt><dd>", markup_text(entry.second), "</dd></div>\n");
    return list;
}

std::string settings_html(const Options& o) {
    const auto listed = [](const auto& items, const auto& text) {
        return items.empty() ? "none" : tx::detail::joined(items, ", ", text);
    };
    return definitions(
        {{"Grid", name_of(o.grid.lattice) + (o.grid.toroid ? ", toroid" : "")},
         {"Epochs", concat(o.epochs)},
         {"Kernel", name_of(o.kernel)},
         {"Sigma", concat(plot::rounded(o.sigma(0)), " to ", plot::rounded(o.sigma_end), ", ", name_of(o.cooling))},
         {"Distance", name_of(o.metric)},
         {"Scaling", name_of(o.scaling)},
         {"Transforms", listed(o.transforms, transform_text)},
         {"Column weights",
          listed(o.column_weights, [](const ColumnWeight& w) { return concat(w.column, '=', w.weight); })},
         {"Categories", listed(o.categorical, std::identity())},
         {"Clusters", name_of(o.cluster_method)},
         {"Start", name_of(o.start) + (o.start == Start::sample ? concat(", seed ", o.seed) : "")},
         {"Labels", o.label.empty() ? "none" : o.label},
         {"Made by", concat("Texelate ", version())}});
}

} // namespace

std::string report_page(const Model& model, const std::vector<Picture>& pictures) {
    std::map<std::string_view, std::string> parts{
        {"title", markup_text(model.options.title.empty() ? "Self-organizing map" : model.options.title)},
        {"style", std::string(asset_file("report.css"))},
        {"script", std::string(asset_file("report.js"))},
        {"summary", definitions({{"Rows", concat(model.samples)},
                                 {"Features", concat(model.features.size())},
                                 {"Nodes", concat(model.grid().rows, " \u00d7 ", model.grid().cols)},
                                 {"Quantization error", plot::rounded(model.errors.quantization)},
                                 {"Topographic error", plot::rounded(100 * model.errors.topographic, 3) + '%'}})},
        {"findings", findings_html(model)},
        {"settings", settings_html(model.options)},
        {"data", script_text(hover_data(model))}};
    for (const std::string& note : model.notes) parts["notes"] += "<li>" + markup_text(note) + "</li>\n";
    for (const Picture& picture :
         pictures) // The findings have the profiles as a table, which a narrow page can scroll.
        if (picture.name != "profiles") parts["pictures"] += figure_html(picture);

    // One pass over the template, so that braces in a user's text are never taken for a slot.
    std::string page;
    std::string_view rest = asset_file("report.html");
    for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts[rest.substr(open + 2, close - open - 2)]);
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

} // namespace detail

std::string report(const Model& model) {
    model.check();
    return detail::report_page(model, detail::draw_all(model));
}

} // namespace tx::som
