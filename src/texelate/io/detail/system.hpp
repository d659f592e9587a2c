// The few things that io needs from the operating system beyond the standard library.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace tx::io::detail {

using File = std::shared_ptr<std::FILE>;

/// Takes ownership of a stream, which may be null.
File own_file(std::FILE* file);
/// A new file in the temporary folder that vanishes when closed, or null.
File temporary_file();
/// Returns a standard stream, having stopped Windows from translating its line ends and ending it at Ctrl-Z.
std::FILE* as_binary(std::FILE* stream);
bool seek_file(std::FILE* file, std::int64_t offset);
/// Part of a file mapped into memory, or null where that cannot be done. `prefetch` reads the pages in now.
std::shared_ptr<const char> map_file(std::FILE* file, std::int64_t offset, std::int64_t bytes, bool prefetch);
/// Flushes a file to the disk.
bool sync_file(std::FILE* file);
/// Swaps the names of two folders in one step, where the file system can.
bool exchange_folders(const std::string& a, const std::string& b);
std::int64_t process_id();
bool process_ended(std::int64_t id);
/// The message for errno.
std::string system_reason();

} // namespace tx::io::detail
