// Sliders and figures. Each has a key, by which --set changes it and --json reports it.
#pragma once

#include "app/rect.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <string>
#include <vector>

namespace demo {

/// The mouse over a part of the view.
struct Pointer {
    bool over = false;
    /// Whether the button went down on this part and is still held.
    bool held = false;
    /// Its place as fractions of the part, from the top left, and how far that moved in this frame.
    ImVec2 place{}, moved{};
    float wheel = 0;
};

/// Dear ImGui's widgets. A key is the label in lower case with hyphens for spaces. Inputs return whether they changed.
class Controls {
public:
    bool slider(const char* label, int& value, int lowest, int highest);
    bool slider(const char* label, float& value, float lowest, float highest, const char* pattern = "%.2f");
    /// A row of buttons, of which one is chosen.
    bool choice(const char* label, int& chosen, const std::vector<std::string>& names);
    bool button(const char* label, const char* key, float width);
    /// Makes a part of the view follow the mouse.
    Pointer pointer(const char* key, const Rect& area);

    /// Shows a figure and reports it.
    void figure(const char* label, double value, const char* pattern = "%.6g");
    void figure(const char* label, const std::string& value);
    /// Reports a value without showing it.
    void report(const std::string& label, double value);
    void report(const std::string& label, const std::string& value);
    /// Reports where the last widget is, so that a script can click on it.
    void locate(const std::string& label);

    /// Gives the input with this key a value when it next appears; it throws then if the value does not fit.
    void set(const std::string& key, const std::string& value) { pending_[key] = value; }
    /// Throws if set() named a key that has not appeared.
    void check_settings() const;
    /// What was reported since the last call, as a JSON object.
    std::string take_report();

private:
    bool take_number(const char* label, double lowest, double highest, double& value);

    std::map<std::string, std::string> pending_;
    std::string keys_;
    nlohmann::ordered_json values_, places_;
};

} // namespace demo
