#include "scenes/drafts.hpp"

#include "support/files.hpp"

#include <texelate/io/write.hpp>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

namespace demo {
namespace {

namespace fs = std::filesystem;

// The side panel has room for this many. Older ones stay in the folder.
constexpr std::size_t resumed_drafts = 6;

std::string draft_name(int number) { return format("mine %d", number); }

} // namespace

fs::path drafts_folder() {
    for (auto [variable, below] : {std::pair{"XDG_DATA_HOME", ""}, {"APPDATA", ""}, {"HOME", ".local/share"}})
        if (const char* root = std::getenv(variable); root && *root)
            return fs::path(root) / below / "texelate" / "playground";
    return {};
}

Drafts::Drafts(std::string kind, const std::vector<std::string>& examples) : kind_(std::move(kind)) {
    for (const std::string& name : examples) entries_.push_back({name, source("shaders/playground/" + name + ".glsl")});
}

void Drafts::resume() {
    std::multimap<fs::file_time_type, int> by_time;
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(drafts_folder(), ignored)) {
        const std::string name = file.path().filename().string();
        const int number = std::atoi(name.c_str() + name.find('-') + 1);
        if (number > 0 && file.path() == file_of(number) && file.is_regular_file(ignored) &&
            file.file_size(ignored) > 0)
            by_time.emplace(file.last_write_time(ignored), number);
    }
    while (by_time.size() > resumed_drafts) by_time.erase(by_time.begin());
    std::string problem;
    std::set<int> numbers;
    for (const auto& [time, number] : by_time) numbers.insert(number);
    for (int number : numbers) {
        try {
            const std::string text = tx::io::read_file(file_of(number).string());
            entries_.push_back({draft_name(number), text, number, text});
            if (number == by_time.rbegin()->second) chosen = static_cast<int>(entries_.size()) - 1;
        } catch (const std::exception& error) {
            problem = error.what();
        }
    }
    entries_[chosen].problem = problem;
}

void Drafts::add(std::string name, std::string text) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
    entries_.push_back({std::move(name), std::move(text)});
    chosen = static_cast<int>(entries_.size()) - 1;
}

void Drafts::change(const std::string& text) {
    if (entries_[chosen].number == 0 || changed_elsewhere(entries_[chosen])) start_draft();
    Entry& draft = entries_[chosen];
    draft.text = text;
    try {
        if (drafts_folder().empty()) throw std::runtime_error("neither XDG_DATA_HOME nor HOME is set");
        fs::create_directories(drafts_folder());
        tx::io::write_file(file_of(draft.number).string(), text);
        draft.saved = text;
        draft.problem.clear();
    } catch (const std::exception& error) {
        draft.problem = std::string("Not saved: ") + error.what();
    }
}

std::vector<std::string> Drafts::names() const {
    std::vector<std::string> names(entries_.size());
    std::ranges::transform(entries_, names.begin(), &Entry::name);
    return names;
}

fs::path Drafts::file_of(int number) const { return drafts_folder() / format("%s-%d.glsl", kind_.c_str(), number); }

// Another window or an editor may have written the file, and that text must not be lost either.
bool Drafts::changed_elsewhere(const Entry& draft) const {
    std::error_code ignored;
    if (!fs::exists(file_of(draft.number), ignored)) return false;
    try {
        return tx::io::read_file(file_of(draft.number).string()) != draft.saved;
    } catch (const std::exception&) {
        return true;
    }
}

void Drafts::start_draft() {
    int number = 1;
    std::error_code ignored;
    while (fs::exists(file_of(number), ignored) || std::ranges::count(entries_, number, &Entry::number) > 0) ++number;
    entries_.push_back({draft_name(number), "", number});
    chosen = static_cast<int>(entries_.size()) - 1;
}

} // namespace demo
