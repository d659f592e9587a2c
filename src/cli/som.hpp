// The parts of `texelate som` that texelate-mpi shares.
#pragma once

#include "program.hpp"

#include <texelate/som/options.hpp>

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

} // namespace tx::cli
