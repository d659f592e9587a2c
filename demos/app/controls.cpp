#include "app/controls.hpp"

#include "app/theme.hpp"
#include "support/files.hpp"

#include <cctype>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace demo {
namespace {

std::string key_of(std::string label) {
    for (char& c : label) c = c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return label;
}

// Whole numbers have no ".0". JSON has no NaN or infinity; they are strings, as the texelate command writes them.
nlohmann::ordered_json json_number(double value) {
    if (!std::isfinite(value)) return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
    if (value == std::floor(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
    return value;
}

// Puts a label in the left column, and leaves the cursor in the right one.
void start_row(const char* label, bool framed) {
    if (framed) ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(9.5f * ImGui::GetFontSize());
    if (framed) ImGui::SetNextItemWidth(-1);
}

} // namespace

bool Controls::take_number(const char* label, double lowest, double highest, double& value) {
    const std::string key = key_of(label);
    keys_ += " " + key;
    const auto setting = pending_.extract(key);
    if (!setting) return false;
    const char* text = setting.mapped().c_str();
    char* end = nullptr;
    value = std::strtof(text, &end);
    if (end == text || *end || !(value >= lowest && value <= highest))
        throw std::invalid_argument(
            format("%s must be a number from %g to %g, not '%s'", key.c_str(), lowest, highest, text));
    return true;
}

bool Controls::slider(const char* label, int& value, int lowest, int highest) {
    double given = 0;
    bool changed = take_number(label, lowest, highest, given);
    if (changed && given != std::floor(given)) throw std::invalid_argument(key_of(label) + " must be a whole number");
    if (changed) value = static_cast<int>(given);
    start_row(label, true);
    changed |=
        ImGui::SliderInt(format("##%s", label).c_str(), &value, lowest, highest, "%d", ImGuiSliderFlags_AlwaysClamp);
    locate(label);
    report(label, value);
    return changed;
}

bool Controls::slider(const char* label, float& value, float lowest, float highest, const char* pattern) {
    double given = 0;
    bool changed = take_number(label, lowest, highest, given);
    if (changed) value = static_cast<float>(given);
    start_row(label, true);
    changed |= ImGui::SliderFloat(format("##%s", label).c_str(), &value, lowest, highest, pattern,
                                  ImGuiSliderFlags_AlwaysClamp);
    locate(label);
    report(label, value);
    return changed;
}

bool Controls::choice(const char* label, int& chosen, const std::vector<std::string>& names) {
    const std::string key = key_of(label);
    keys_ += " " + key;
    const auto setting = pending_.extract(key);
    const ImGuiStyle& style = ImGui::GetStyle();
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    std::string known;
    bool changed = false;
    ImGui::PushID(label);
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", label);
    for (int i = 0; i < static_cast<int>(names.size()); ++i) {
        const float width = ImGui::CalcTextSize(names[i].c_str()).x + 2 * style.FramePadding.x;
        if (ImGui::GetItemRectMax().x + style.ItemSpacing.x + width <= right) ImGui::SameLine();
        ImGui::PushStyleColor(ImGuiCol_Button, style.Colors[i == chosen ? ImGuiCol_Header : ImGuiCol_FrameBg]);
        const bool clicked = ImGui::Button(names[i].c_str());
        ImGui::PopStyleColor();
        locate(key + "=" + names[i]);
        known += " " + key_of(names[i]);
        if (clicked || (setting && key_of(setting.mapped()) == key_of(names[i]))) chosen = i, changed = true;
    }
    ImGui::PopID();
    if (setting && !changed)
        throw std::invalid_argument(key + " cannot be '" + setting.mapped() + "'; choose from" + known);
    report(label, key_of(names[chosen]));
    return changed;
}

bool Controls::button(const char* label, const char* key, float width) {
    const bool clicked = ImGui::Button(format("%s###%s", label, key).c_str(), {width, 0});
    locate(key);
    return clicked;
}

Pointer Controls::pointer(const char* key, const Rect& area) {
    ImGui::SetCursorScreenPos(area.min());
    ImGui::InvisibleButton(key, {std::max(area.width, 1.f), std::max(area.height, 1.f)});
    locate(key);
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMousePosValid() || !(ImGui::IsItemHovered() || ImGui::IsItemActive())) return {};
    return {.over = ImGui::IsItemHovered(),
            .held = ImGui::IsItemActive() && io.MouseDown[0],
            .place = {(io.MousePos.x - area.x) / area.width, (io.MousePos.y - area.y) / area.height},
            .moved = {io.MouseDelta.x / area.width, io.MouseDelta.y / area.height},
            .wheel = io.MouseWheel};
}

void Controls::figure(const char* label, double value, const char* pattern) {
    start_row(label, false);
    ImGui::TextColored(ImColor(theme::amber), pattern, value);
    report(label, value);
}

void Controls::figure(const char* label, const std::string& value) {
    start_row(label, false);
    ImGui::TextColored(ImColor(theme::amber), "%s", value.c_str());
    report(label, value);
}

void Controls::report(const std::string& label, double value) { values_[key_of(label)] = json_number(value); }

void Controls::report(const std::string& label, const std::string& value) { values_[key_of(label)] = value; }

void Controls::locate(const std::string& label) {
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    places_[key_of(label)] = {json_number(corner.x), json_number(corner.y), json_number(size.x), json_number(size.y)};
}

void Controls::check_settings() const {
    if (pending_.empty()) return;
    throw std::invalid_argument("there is no setting '" + pending_.begin()->first + "' here" +
                                (keys_.empty() ? "; name a demo" : "; choose from" + keys_));
}

std::string Controls::take_report() {
    keys_.clear();
    values_["places"] = std::exchange(places_, nlohmann::ordered_json::object());
    // A dropped file's name or text need not be UTF-8.
    return std::exchange(values_, {}).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace demo
