// The texts that one of the playground's editors can show: examples, which never change, and the user's drafts.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace demo {

/// The playground's folder within the user's data folder, or an empty path if the environment names none.
std::filesystem::path drafts_folder();

/// Keeps every text that the user has typed. A draft is the file KIND-NUMBER.glsl, which is saved whole on each change.
class Drafts {
public:
    /// `kind` is "map" or "reducer", and the examples are in shaders/playground.
    Drafts(std::string kind, const std::vector<std::string>& examples);

    /// Adds the latest drafts on the disk, and chooses the one that changed last.
    void resume();
    /// Adds a text that has a file of its own, and chooses it. Like an example, it becomes a draft when it is changed.
    void add(std::string name, std::string text);
    /// Gives the chosen draft a new text, or starts a draft with it. If the disk refuses, problem() says so.
    void change(const std::string& text);

    std::vector<std::string> names() const;
    const std::string& text() const { return entries_[chosen].text; }
    /// Why the chosen text is not on the disk, or why resume() failed; empty if all is well.
    const std::string& problem() const { return entries_[chosen].problem; }

    /// An index into names().
    int chosen = 0;

private:
    struct Entry {
        std::string name, text;
        /// 0 unless it is a draft.
        int number = 0;
        /// What its file held when this program last read or wrote it.
        std::string saved{};
        std::string problem{};
    };

    std::filesystem::path file_of(int number) const;
    bool changed_elsewhere(const Entry& draft) const;
    void start_draft();

    std::string kind_;
    std::vector<Entry> entries_;
};

} // namespace demo
