// Fills in assets/report.html. Whatever came from the user's file is escaped, for the page or for its data block.
#include <texelate/core/assets.hpp>
#include <texelate/core/encoding.hpp>
#include <texelate/core/text.hpp>
#include <texelate/core/version.hpp>
#include <texelate/som/detail/pictures.hpp>

#include <map>

namespace tx::som {
namespace detail {
namespace {

std::string html_text(std::string_view text) {
    std::string safe;
    for (const char c : tx::detail::to_utf8(text))
        safe +=
            std::string_view("<>&\"'").find(c) == std::string_view::npos ? std::string(1, c) : concat("&#", +c, ';');
    return safe;
}

/// A JSON string that cannot end the script element around it.
std::string script_text(std::string_view text) {
    std::string safe = "\"";
    for (const unsigned char c : tx::detail::to_utf8(text)) {
        if (c >= ' ' && c != '"' && c != '\\' && c != '<')
            safe += static_cast<char>(c);
        else
            safe += concat("\\u00", c / 16, "0123456789abcdef"[c % 16]);
    }
    return safe + '"';
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(bytes.size() - i, 3);
        std::uint32_t group = 0;
        for (std::size_t j = 0; j < count; ++j) group |= static_cast<unsigned char>(bytes[i + j]) << (16 - 8 * j);
        for (std::size_t j = 0; j < 4; ++j) text += j <= count ? digits[group >> (18 - 6 * j) & 63] : '=';
    }
    return text;
}

template <class Items, class Text> std::string script_list(const Items& items, const Text& text_of) {
    std::string list = "[";
    for (const auto& item : items) list += (list.size() > 1 ? "," : "") + text_of(item);
    return list + ']';
}

/// What the script shows for a node.
std::string hover_data(const Model& model) {
    const auto whole = [](std::int64_t value) { return concat(value); };
    const auto brief = [](double value) { return plot::rounded(value, 5); };
    const auto color = [](int index) { return script_text(plot::to_text(plot::category(index))); };
    std::vector<std::size_t> features = shown_features(model);
    features.resize(std::min<std::size_t>(features.size(), (1 << 20) / model.hits.size())); // Keeps the page light.
    const auto feature = [&](std::size_t i) {
        return concat("{\"name\":", script_text(feature_title(model, i)),
                      ",\"values\":", script_list(component(model, i), brief), '}');
    };
    const auto counts = [](const std::vector<LabelCount>& top) {
        return script_list(top, [](const LabelCount& c) { return concat('[', c.label, ',', c.rows, ']'); });
    };
    return concat(
        "{\"rows\":", model.grid().rows, ",\"cols\":", model.grid().cols,
        ",\"hex\":", model.grid().lattice == Lattice::hex, ",\"hits\":", script_list(model.hits, whole),
        ",\"umatrix\":", script_list(model.umatrix, brief), ",\"clusters\":", script_list(model.clusters, whole),
        ",\"labels\":", script_list(model.labels, script_text), ",\"colors\":", script_list(label_colors(model), color),
        ",\"counts\":", script_list(model.node_labels, counts), ",\"features\":", script_list(features, feature), '}');
}

std::string figure_html(const Picture& picture) {
    const auto placement = [](const plot::Placement& p) {
        return concat('[', p.origin.x, ',', p.origin.y, ',', p.pitch, ']');
    };
    return concat("<figure id=\"", picture.name, "\" data-mosaics=\"", script_list(picture.mosaics, placement),
                  "\"><img alt=\"", html_text(picture.heading.title + ". " + picture.heading.subtitle), "\" width=\"",
                  picture.width, "\" height=\"", picture.height, "\" src=\"data:image/png;base64,", base64(picture.png),
                  "\"></figure>\n");
}

std::string definitions(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string list;
    for (const auto& entry : entries)
        list += concat("<div><dt>", entry.first, "</dt><dd>", html_text(entry.second), "</dd></div>\n");
    return list;
}

std::string settings_html(const Options& o) {
    return definitions(
        {{"Grid", name_of(o.grid.lattice) + (o.grid.toroid ? ", toroid" : "")},
         {"Epochs", concat(o.epochs)},
         {"Kernel", name_of(o.kernel)},
         {"Sigma", concat(plot::rounded(o.sigma(0)), " to ", plot::rounded(o.sigma_end), ", ", name_of(o.cooling))},
         {"Distance", name_of(o.metric)},
         {"Scaling", name_of(o.scaling)},
         {"Start", name_of(o.start) + (o.start == Start::sample ? concat(", seed ", o.seed) : "")},
         {"Labels", o.label.empty() ? "none" : o.label},
         {"Made by", concat("Texelate ", version())}});
}

} // namespace

std::string report_page(const Model& model, const std::vector<Picture>& pictures) {
    std::map<std::string_view, std::string> parts{
        {"title", html_text(model.options.title.empty() ? "Self-organizing map" : model.options.title)},
        {"style", std::string(asset_file("report.css"))},
        {"script", std::string(asset_file("report.js"))},
        {"summary", definitions({{"Rows", concat(model.samples)},
                                 {"Features", concat(model.features.size())},
                                 {"Nodes", concat(model.grid().rows, " \u00d7 ", model.grid().cols)},
                                 {"Quantization error", plot::rounded(model.errors.quantization)},
                                 {"Topographic error", plot::rounded(100 * model.errors.topographic, 3) + '%'}})},
        {"settings", settings_html(model.options)},
        {"data", hover_data(model)}};
    for (const std::string& note : model.notes) parts["notes"] += "<li>" + html_text(note) + "</li>\n";
    for (const Picture& picture : pictures) parts["pictures"] += figure_html(picture);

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
