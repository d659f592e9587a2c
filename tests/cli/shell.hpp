// Runs the real command, as a user would.
#pragma once

#include "io/files.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

namespace test {

struct Outcome {
    int status = 0;
    std::string out, err;
    /// The most memory that any of its processes held, in the system's own unit.
    std::int64_t peak_memory = 0;
};

/// Runs a line of bash in a folder, with the built `texelate` first on the path.
inline Outcome shell(const Scratch& folder, const std::string& line) {
    namespace fs = std::filesystem;
    // A build that was copied to another machine is found beside this program.
    const fs::path command = fs::exists(TEXELATE_COMMAND) ? TEXELATE_COMMAND : fs::read_symlink("/proc/self/exe");
    const Scratch logs;
    const std::string script = tx::concat("exec </dev/null >'", logs / "out", "' 2>'", logs / "err", "'; cd '",
                                          folder / "", "'; PATH='", command.parent_path().string(), "':$PATH; ", line);
    const pid_t child = fork();
    if (child == 0) _exit(execlp("bash", "bash", "-c", script.c_str(), nullptr));
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), tx::io::read_file(logs / "out"),
            tx::io::read_file(logs / "err"), usage.ru_maxrss};
}

/// Checks for a one-line error with `words` in it, a non-zero exit, no output and no new file.
inline void check_fails(const Scratch& folder, const std::string& line, const std::string& words) {
    const std::string before = folder.listing();
    const Outcome outcome = shell(folder, line);
    INFO(line, " said: ", outcome.err);
    CHECK(outcome.status > 0);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, words));
    CHECK(outcome.err.find('\n') + 1 == outcome.err.size());
    CHECK(folder.listing() == before);
}

} // namespace test
