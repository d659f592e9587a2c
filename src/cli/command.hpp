// Commands and their options. CLI11 parses the arguments and writes the help.
#pragma once

#include <CLI/App.hpp>

namespace tx::cli {

/// The variables that a command's options fill must outlive it: keep them in a shared_ptr that its callback holds.
using Command = CLI::App;
using Words = std::vector<std::string>;

/// These throw an ArgumentError that quotes the text. A size reads like 8M or 2G, in powers of 1024.
double parse_number(const std::string& text);
std::int64_t parse_integer(const std::string& text, std::int64_t lowest, std::int64_t highest);
std::int64_t parse_size(const std::string& text);

/// Until it is given a callback, each of these is a group that needs one of its commands. The examples end its --help.
std::unique_ptr<Command> make_program(const std::string& name, const std::string& about, const Words& examples = {});
Command& add_command(Command& parent, const std::string& name, const std::string& about, const Words& examples = {});

/// Adds a flag such as "--rows" or a positional argument such as "FILE", and returns it. `value` is what --help calls
/// its value: FILE and DIR complete as paths, and "rect|hex" lists the only words that it takes. `set` takes the last
/// value given, or each after take_all(); an ArgumentError from it is reported with the option's name.
CLI::Option* add_option(Command& command, const std::string& name, const std::string& value, const std::string& about,
                        const std::function<void(const std::string&)>& set);
CLI::Option* add_text(Command& command, const std::string& name, const std::string& value, std::string& target,
                      const std::string& about);
/// An option that may be repeated.
CLI::Option* add_list(Command& command, const std::string& name, const std::string& value, Words& target,
                      const std::string& about);

/// A positional argument that takes one path or more.
void add_files(Command& command, Words& target, const std::string& about);

/// A whole number within bounds, for an integer or an optional one.
void add_integer(Command& command, const std::string& name, const std::string& value, auto& target, std::int64_t lowest,
                 std::int64_t highest, const std::string& about) {
    add_option(command, name, value, about,
               [=, &target](const std::string& given) { target = parse_integer(given, lowest, highest); });
}

/// The words that an option's `value` lists, if any.
Words choices_in(const std::string& value);

/// Fills the options from the arguments and calls the command that they name, or prints the help or the version.
/// Throws a CLI::Error for a bad command line.
void dispatch(Command& program, int argc, const char* const* argv);

} // namespace tx::cli
