#include <texelate/io/detail/system.hpp>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#else
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace tx::io::detail {

File own_file(std::FILE* file) {
    return file ? File(file, [](std::FILE* open) { std::fclose(open); }) : nullptr;
}

std::string system_reason() { return std::generic_category().message(errno); }

#ifdef _WIN32

std::FILE* as_binary(std::FILE* stream) {
    if (stream != stdin) std::fflush(stream);
    _setmode(_fileno(stream), _O_BINARY);
    return stream;
}

File temporary_file() { return own_file(std::tmpfile()); }
bool seek_file(std::FILE* file, std::int64_t offset) { return _fseeki64(file, offset, SEEK_SET) == 0; }
std::shared_ptr<const char> map_file(std::FILE*, std::int64_t, std::int64_t, bool) { return nullptr; }
bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }
bool exchange_folders(const std::string&, const std::string&) { return false; }
std::int64_t process_id() { return _getpid(); }
bool process_ended(std::int64_t) { return false; }

#else

std::FILE* as_binary(std::FILE* stream) { return stream; }

File temporary_file() {
    const char* folder = std::getenv("TMPDIR");
    std::string path = std::string(folder && *folder ? folder : "/tmp") + "/texelate-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) return nullptr;
    unlink(path.c_str());
    return own_file(fdopen(descriptor, "w+b"));
}

bool seek_file(std::FILE* file, std::int64_t offset) { return fseeko(file, offset, SEEK_SET) == 0; }

std::shared_ptr<const char> map_file(std::FILE* file, std::int64_t offset, std::int64_t bytes,
                                     [[maybe_unused]] bool prefetch) {
    const std::int64_t lead = offset % sysconf(_SC_PAGESIZE);
    int flags = MAP_SHARED;
#ifdef MAP_POPULATE
    if (prefetch) flags |= MAP_POPULATE;
#endif
    void* start = mmap(nullptr, lead + bytes, PROT_READ, flags, fileno(file), offset - lead);
    if (start == MAP_FAILED) return nullptr;
    return {static_cast<const char*>(start) + lead, [=](const char*) { munmap(start, lead + bytes); }};
}

bool sync_file(std::FILE* file) { return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL); }

bool exchange_folders([[maybe_unused]] const std::string& a, [[maybe_unused]] const std::string& b) {
#if defined(RENAME_EXCHANGE)
    return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
    return renamex_np(a.c_str(), b.c_str(), RENAME_SWAP) == 0;
#else
    return false;
#endif
}

std::int64_t process_id() { return getpid(); }
bool process_ended(std::int64_t id) { return kill(static_cast<pid_t>(id), 0) != 0 && errno == ESRCH; }

#endif

} // namespace tx::io::detail
