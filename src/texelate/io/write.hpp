// Writing files and folders so that a failure, a full disk or a kill leaves what was there before whole.
#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>

namespace tx::io {

/// A file that takes its place only on commit(). "-" is standard output; that, a pipe or a device is written directly.
class FileWriter {
public:
    /// Throws a FileError at once if the file cannot be written.
    explicit FileWriter(const std::string& path);
    /// Discards the file unless it was committed.
    ~FileWriter();
    FileWriter(const FileWriter&) = delete;
    FileWriter& operator=(const FileWriter&) = delete;

    void write(std::string_view bytes);
    /// Flushes the bytes to the disk and gives the file its name.
    void commit();

private:
    std::string name_;
    std::string target_;
    std::string draft_;
    std::FILE* file_ = nullptr;
};

/// Writes a whole file atomically.
void write_file(const std::string& path, std::string_view bytes);

/// The bytes of a whole file, unpacked if it is gzipped.
std::string read_file(const std::string& path);

/// Tells a folder's own files from those that the user keeps in it.
struct FolderLayout {
    /// The file that every complete folder has, such as "model.json".
    std::string marker;
    /// Whether an entry with this name is one that a write may replace or remove.
    std::function<bool(const std::string& name)> owns;
};

/// Throws the FileError that write_folder would throw for this path, and leaves nothing behind. Call it before long
/// work. A folder without the marker is refused if a write would replace one of its files.
void check_folder(const std::string& path, const FolderLayout& layout);

/// Calls `fill` with an empty draft folder, then puts that in place of `path`, making its parents if need be.
/// Entries of an earlier folder that the layout does not own are kept.
void write_folder(const std::string& path, const FolderLayout& layout,
                  const std::function<void(const std::string& draft)>& fill);

/// Text as one CSV field. What a spreadsheet would run as a formula gets a leading apostrophe; a plain number does not.
std::string csv_field(std::string_view text);

} // namespace tx::io
