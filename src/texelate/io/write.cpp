// Everything is first written as a hidden draft beside its final place, and then renamed.
#include <texelate/io/write.hpp>

#include <texelate/io/detail/cell.hpp>
#include <texelate/io/detail/input.hpp>

#include <atomic>
#include <filesystem>
#include <utility>

namespace tx::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_tag = ".draft-";

[[noreturn]] void cannot_write(const std::string& name, const std::string& reason) {
    throw FileError(concat(name, ": cannot write it: ", reason));
}

/// The absolute path with links followed, so that writing through a link keeps the link.
fs::path real_path(const std::string& path) {
    if (path.empty()) throw FileError("the path to write is empty");
    std::error_code error;
    fs::path real = fs::absolute(path, error);
    if (!error) real = fs::weakly_canonical(real, error);
    if (error) cannot_write(path, error.message());
    return real.has_filename() ? real : real.parent_path();
}

/// Short enough that the draft of a long name is still a valid name.
std::string draft_prefix(const fs::path& target) {
    return concat('.', target.filename().string().substr(0, 160), draft_tag);
}

std::string draft_name(const fs::path& target) {
    static std::atomic<int> serial = 0;
    return concat(draft_prefix(target), detail::process_id(), '-', serial++);
}

std::vector<std::string> entries_of(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error))
        names.push_back(it->path().filename().string());
    return names;
}

/// The drafts of `target` in a folder that a killed process left behind.
std::vector<fs::path> abandoned_drafts(const fs::path& folder, const fs::path& target) {
    const std::string prefix = draft_prefix(target);
    std::vector<fs::path> drafts;
    for (const std::string& name : entries_of(folder)) {
        if (!name.starts_with(prefix)) continue;
        const auto id = detail::parse_count(name.substr(prefix.size(), name.rfind('-') - prefix.size()));
        if (id && detail::process_ended(*id)) drafts.push_back(folder / name);
    }
    return drafts;
}

bool layout_owns(const FolderLayout& layout, const std::string& name) {
    return name == layout.marker || (layout.owns && layout.owns(name));
}

bool is_own_draft(const FolderLayout& layout, const std::string& name) {
    const std::size_t tag = name.rfind(draft_tag);
    return name.starts_with('.') && tag != std::string::npos && tag > 0 && layout_owns(layout, name.substr(1, tag - 1));
}

/// Removes a replaced folder. Only the layout's own entries are deleted; the user's move to `target`.
void retire(const fs::path& old, const fs::path& target, const FolderLayout& layout) {
    std::error_code ignored;
    for (const std::string& name : entries_of(old)) {
        if (layout_owns(layout, name) || is_own_draft(layout, name)) {
            fs::remove_all(old / name, ignored);
        } else if (!fs::exists(fs::symlink_status(target / name, ignored))) {
            fs::rename(old / name, target / name, ignored);
        }
    }
    fs::remove(old, ignored);
}

/// Moves a draft's entries into a folder one by one, with the marker last.
void move_entries(const fs::path& draft, const fs::path& target, const FolderLayout& layout) {
    for (const std::string& name : entries_of(target))
        if (layout_owns(layout, name) && (!fs::exists(draft / name) || fs::is_directory(draft / name)))
            fs::remove_all(target / name);
    for (const std::string& name : entries_of(draft))
        if (name != layout.marker) fs::rename(draft / name, target / name);
    if (fs::exists(draft / layout.marker)) fs::rename(draft / layout.marker, target / layout.marker);
    fs::remove(draft);
}

/// Puts a finished draft, which lies inside the folder `target`, in that folder's place.
void replace_folder(fs::path& draft, const fs::path& target, const FolderLayout& layout) {
    std::error_code error;
    // Swapping the working folder would strand the user's shell in the old one.
    if (fs::exists(target / layout.marker) && !fs::equivalent(target, ".", error)) {
        const fs::path beside = target.parent_path() / draft.filename();
        fs::rename(draft, beside, error); // This fails at a mount point.
        if (!error) {
            draft = beside;
            fs::permissions(draft, fs::status(target).permissions(), error);
            if (detail::exchange_folders(draft.string(), target.string()))
                return retire(std::exchange(draft, {}), target, layout);
        }
    }
    move_entries(draft, target, layout);
}

fs::path nearest_existing(fs::path path) {
    std::error_code ignored;
    while (!fs::exists(path, ignored) && path.has_relative_path()) path = path.parent_path();
    return path;
}

} // namespace

FileWriter::FileWriter(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (path == "-" || path == "/dev/stdout") {
        file_ = detail::as_binary(stdout);
    } else if (fs::exists(status) && !fs::is_regular_file(status)) {
        file_ = std::fopen(path.c_str(), "wb");
    } else {
        const fs::path target = real_path(path);
        if (fs::exists(status) && !detail::own_file(std::fopen(path.c_str(), "r+b")))
            cannot_write(name_, detail::system_reason());
        for (const fs::path& draft : abandoned_drafts(target.parent_path(), target)) fs::remove(draft, ignored);
        target_ = target.string();
        draft_ = (target.parent_path() / draft_name(target)).string();
        file_ = std::fopen(draft_.c_str(), "wb");
        if (file_ && fs::exists(status)) fs::permissions(draft_, status.permissions(), ignored);
    }
    if (!file_) cannot_write(name_, detail::system_reason());
}

FileWriter::~FileWriter() {
    if (file_ && file_ != stdout) std::fclose(file_);
    if (!draft_.empty()) std::remove(draft_.c_str());
}

void FileWriter::write(std::string_view bytes) {
    if (!file_) cannot_write(name_, "it is already committed");
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1)
        cannot_write(name_, detail::system_reason());
}

void FileWriter::commit() {
    if (!file_) cannot_write(name_, "it is already committed");
    if (std::ferror(file_) || (draft_.empty() ? std::fflush(file_) != 0 : !detail::sync_file(file_)))
        cannot_write(name_, detail::system_reason());
    std::FILE* const file = std::exchange(file_, nullptr);
    if (file != stdout && std::fclose(file) != 0) cannot_write(name_, detail::system_reason());
    if (draft_.empty()) return;
    std::error_code error;
    fs::rename(draft_, target_, error);
    if (error) cannot_write(name_, error.message());
    draft_.clear();
}

void write_file(const std::string& path, std::string_view bytes) {
    FileWriter file(path);
    file.write(bytes);
    file.commit();
}

std::string read_file(const std::string& path) {
    const detail::Input input = detail::Input::open(path);
    return input.text(0, input.size());
}

void check_folder(const std::string& path, const FolderLayout& layout) {
    const fs::path target = real_path(path), base = nearest_existing(target);
    std::error_code error;
    if (!fs::is_directory(base, error)) cannot_write(path, base.string() + " is a file, not a folder");
    if (base == target && !fs::exists(target / layout.marker, error)) {
        for (const std::string& name : entries_of(target))
            if (layout_owns(layout, name))
                cannot_write(path, concat("the folder has no ", layout.marker, ", so its ", name,
                                          " is someone else's and would be replaced; choose another folder"));
    }
    const fs::path probe = base / draft_name(target);
    fs::create_directory(probe, error);
    if (error) cannot_write(path, error.message());
    fs::remove(probe, error);
}

void write_folder(const std::string& path, const FolderLayout& layout,
                  const std::function<void(const std::string& draft)>& fill) {
    check_folder(path, layout);
    const fs::path target = real_path(path), base = nearest_existing(target);
    std::error_code ignored;
    // A draft in the nearest folder that exists is on the right file system, and a failure leaves no new parents.
    fs::path draft = base / draft_name(target);
    try {
        while (!fs::create_directory(draft)) draft += '0';
        if (base == target)
            for (const fs::path& old : abandoned_drafts(target, target)) fs::remove_all(old, ignored);
        fill(draft.string());
        if (base == target) {
            replace_folder(draft, target, layout);
        } else {
            fs::create_directories(target.parent_path());
            fs::rename(draft, target);
        }
    } catch (const fs::filesystem_error& error) {
        fs::remove_all(draft, ignored);
        cannot_write(path, error.code().message());
    } catch (const FileError& error) {
        fs::remove_all(draft, ignored);
        const std::string message = error.what();
        throw FileError(message.starts_with(draft.string()) ? path + message.substr(draft.string().size()) : message);
    } catch (...) {
        fs::remove_all(draft, ignored);
        throw;
    }
    // A draft beside the folder may be a replaced folder that still holds the user's files.
    for (const fs::path& old : abandoned_drafts(target.parent_path(), target)) retire(old, target, layout);
}

std::string csv_field(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool formula = first != std::string_view::npos && std::string_view("=+-@").find(text[first]) < 4;
    const bool number = text.find_first_not_of("+-.eE0123456789") == std::string_view::npos && detail::parse_real(text);
    std::string field = (formula && !number) || text.starts_with('\t') || text.starts_with('\r') ? "'" : "";
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    // Semicolons and tabs split fields in some spreadsheets, and what follows one could be a formula.
    const bool plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos && detail::trimmed(text) == text;
    return plain ? field : '"' + field + '"';
}

} // namespace tx::io
