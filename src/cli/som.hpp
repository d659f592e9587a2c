// The parts of `texelate som` that texelate-mpi shares.
#pragma once

#include "program.hpp"

#include <texelate/core/json.hpp>
#include <texelate/som/model.hpp>
#include <texelate/som/settings.hpp>

namespace tx::cli {

/// Called once the arguments and the input have been checked. It may choose the device.
using JoinTeam = std::function<som::Team(ContextOptions& context)>;

/// Adds `train`; with `join`, each process takes its share of the rows.
void add_som_train(Command& parent, const JoinTeam& join = {});
/// Adds `map` and `export`.
void add_som_map(Command& parent);
void add_som_cluster(Command& parent);

/// Adds the flag of a setting that is a switch, a whole number or a choice of words.
template <class T> void add_setting(Command& command, const som::detail::Setting& setting, T& value) {
    std::string flag = "--" + setting.name;
    std::ranges::replace(flag, '_', '-');
    if constexpr (std::same_as<T, bool>) {
        command.add_flag(flag, value, setting.help);
    } else if constexpr (std::integral<T>) {
        add_integer(command, flag, setting.value, value, setting.lowest, setting.highest, setting.help);
    } else {
        const std::string words = detail::joined(som::detail::names_in(value), "|");
        add_option(command, flag, words, setting.help, [&](const std::string& word) { value = som::parse<T>(word); });
    }
}

/// The number of clusters and their scores, as members of a JSON object.
detail::Json cluster_json(const som::Model& model);

/// Throws an ArgumentError if `output` is the file `input`, by whatever name or link; "-" is a standard stream.
void refuse_replacing(const std::string& input, const std::string& output);

/// "1 row", "2 rows".
inline std::string counted(std::int64_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace tx::cli
