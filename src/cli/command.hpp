// Commands and their flags as plain data. Only parse.cpp includes CLI11, which is slow to compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tx::cli {

/// These throw an ArgumentError that quotes the text. A size reads like 8M or 2G, in powers of 1024.
double parse_number(const std::string& text);
std::int64_t parse_integer(const std::string& text, std::int64_t lowest, std::int64_t highest);
std::int64_t parse_size(const std::string& text);

/// A flag such as "--rows", or a positional argument such as "FILE".
struct Option {
    std::string name;
    /// What --help calls the value; empty for a switch. FILE, FILE2 and DIR complete as paths.
    std::string value;
    std::string help;
    /// Takes each value given. An ArgumentError from it is reported with the option's name.
    std::function<void(const std::string&)> set;
    std::string group;
    std::vector<std::string> choices{};
    bool required = false;
    bool repeats = false;
};

/// A command. The variables that its options fill must outlive it: keep them in a shared_ptr that `action` holds.
struct Command {
    std::string name;
    std::string help;
    /// Shown at the end of --help.
    std::string examples{};
    std::function<void()> action{};
    std::list<Option> options{};
    std::list<Command> commands{};
    /// The heading in --help of the options that are added from now on.
    std::string group = "Options";

    Command& command(const std::string& word, const std::string& about) {
        return commands.emplace_back(Command{word, about});
    }

    /// An option whose value goes to a function.
    Option& option(const std::string& flag, const std::string& value, const std::string& about,
                   std::function<void(const std::string&)> set) {
        return options.emplace_back(Option{flag, value, about, std::move(set), group});
    }

    /// A switch.
    Option& toggle(const std::string& flag, bool& target, const std::string& about) {
        return option(flag, "", about, [&target](const std::string&) { target = true; });
    }

    Option& text(const std::string& flag, const std::string& value, std::string& target, const std::string& about) {
        return option(flag, value, about, [&target](const std::string& given) { target = given; });
    }

    /// An option that may be repeated.
    Option& list(const std::string& flag, const std::string& value, std::vector<std::string>& target,
                 const std::string& about) {
        Option& added = option(flag, value, about, [&target](const std::string& given) { target.push_back(given); });
        added.repeats = true;
        return added;
    }

    /// A whole number within bounds, for an integer or an optional one.
    template <class T>
    Option& integer(const std::string& flag, const std::string& value, T& target, std::int64_t lowest,
                    std::int64_t highest, const std::string& about) {
        return option(flag, value, about,
                      [=, &target](const std::string& given) { target = parse_integer(given, lowest, highest); });
    }

    /// One of a few words, each of which stands for a value.
    template <class T>
    Option& choice(const std::string& flag, T& target,
                   const std::vector<std::pair<std::string, std::type_identity_t<T>>>& meanings,
                   const std::string& about) {
        Option& added = option(flag, "WORD", about, [=, &target](const std::string& given) {
            for (const auto& meaning : meanings)
                if (meaning.first == given) target = meaning.second;
        });
        for (const auto& meaning : meanings) added.choices.push_back(meaning.first);
        return added;
    }
};

/// Fills the options from the arguments and returns the command that they name, or null once it has printed the help
/// or the version. Throws an ArgumentError for a bad command line.
const Command* parse(const Command& program, int argc, const char* const* argv);

} // namespace tx::cli
