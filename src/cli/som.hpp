// The parts of `texelate som` that texelate-mpi shares.
#pragma once

#include "program.hpp"

#include <texelate/som/options.hpp>

#include <chrono>

namespace tx::cli {

/// Called once the arguments and the input have been checked. It may choose the device.
using JoinTeam = std::function<som::Team(ContextOptions& context)>;

/// Adds `train`; with `join`, each process takes its share of the rows.
void add_som_train(Command& parent, const JoinTeam& join = {});
/// Adds `map` and `export`.
void add_som_map(Command& parent);

/// Throws an ArgumentError if `output` is the file `input`, by whatever name or link; "-" is a standard stream.
void refuse_replacing(const std::string& input, const std::string& output);

/// "1 row", "2 rows".
inline std::string counted(std::int64_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// A line on the terminal with a bar and the time left. It draws nothing in a pipe, and clears itself.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted = true) : shown_(wanted && on_terminal()) {}
    ~ProgressBar() { clear(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    bool shown() const { return shown_; }
    /// Serves as som::Control::progress. Throws Cancelled after Ctrl-C.
    bool operator()(const som::Progress& progress);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool shown_;
    bool drawn_ = false;
    Clock::time_point drawn_at_{};
    /// Where the estimate of the speed starts.
    Clock::time_point since_ = Clock::now();
    double done_since_ = 0;
};

} // namespace tx::cli
