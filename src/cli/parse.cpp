// Hands the description of the commands to CLI11, which parses the arguments and writes the help.
#include "program.hpp"

#include <texelate/core/version.hpp>
#include <texelate/io/detail/cell.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <cmath>

namespace tx::cli {
namespace {

using detail::joined;

void take(const Option& option, const std::string& given) {
    if (!option.choices.empty() && std::count(option.choices.begin(), option.choices.end(), given) == 0)
        throw ArgumentError(concat(option.name, ": '", given, "' is not one of ", joined(option.choices, ", ")));
    try {
        option.set(given);
    } catch (const ArgumentError& error) {
        throw ArgumentError(concat(option.name, ": ", error.what()));
    }
}

void describe(CLI::App& app, const Option& option) {
    const auto take_all = [&option](const CLI::results_t& values) {
        for (const std::string& given : values) take(option, given);
        return true;
    };
    const bool named = option.name.starts_with('-');
    const std::string help = option.choices.empty() ? option.help : option.help + ": " + joined(option.choices, ", ");
    if (named && option.value.empty()) {
        app.add_flag_callback(
               option.name, [&option] { take(option, ""); }, help)
            ->disable_flag_override()
            ->group(option.group);
        return;
    }
    app.add_option(option.name, take_all, help)
        ->type_name(named ? option.value : "")
        ->required(option.required)
        ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast)
        ->group(option.group);
}

void describe(CLI::App& app, const Command& command) {
    app.footer(command.examples.empty() ? "" : "Examples:\n" + command.examples);
    for (const Option& option : command.options) describe(app, option);
    for (const Command& inner : command.commands) describe(*app.add_subcommand(inner.name, inner.help), inner);
    app.require_subcommand(0, 1);
}

/// The innermost command that the arguments named, and the words that lead to it.
std::pair<const Command*, std::string> reached(const CLI::App& app, const Command& command, const std::string& words) {
    if (app.get_subcommands().empty()) return {&command, words};
    const CLI::App& inner = *app.get_subcommands().front();
    const std::string& name = inner.get_name();
    return reached(inner, *std::ranges::find(command.commands, name, &Command::name), concat(words, ' ', name));
}

} // namespace

double parse_number(const std::string& text) {
    const std::optional<double> value = io::detail::parse_real(text);
    if (!value || std::isnan(*value)) throw ArgumentError(concat('\'', text, "' is not a number"));
    return *value;
}

std::int64_t parse_integer(const std::string& text, std::int64_t lowest, std::int64_t highest) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < lowest || value > highest)
        throw ArgumentError(concat('\'', text, "' is not a whole number from ", lowest, " to ", highest));
    return value;
}

std::int64_t parse_size(const std::string& text) {
    std::string digits = io::detail::lowercase(text);
    if (digits.ends_with('b')) digits.resize(digits.size() - (digits.ends_with("ib") ? 2 : 1));
    const std::size_t power = digits.empty() ? 0 : std::string_view("kmgt").find(digits.back()) + 1;
    if (power > 0) digits.pop_back();
    const double bytes = std::ldexp(io::detail::parse_real(io::detail::trimmed(digits)).value_or(0), 10 * power);
    if (!(bytes >= 1 && bytes < 0x1p62)) throw ArgumentError(concat('\'', text, "' is not a size such as 8M or 2G"));
    return static_cast<std::int64_t>(bytes);
}

const Command* parse(const Command& program, int argc, const char* const* argv) {
    CLI::App app(program.help, program.name);
    app.set_version_flag("--version", concat(program.name, ' ', version()));
    app.get_formatter()->column_width(26);
    describe(app, program);
    const auto mistake = [&](const std::string& what) {
        return ArgumentError(concat(what, "; see '", reached(app, program, program.name).second, " --help'"));
    };
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForVersion& request) {
        print(request.what());
        return nullptr;
    } catch (const CLI::Success&) {
        std::string help = app.help();
        print(CLI::detail::rtrim(help));
        return nullptr;
    } catch (const CLI::Error& error) {
        throw mistake(error.what());
    }
    const Command* const chosen = reached(app, program, program.name).first;
    if (chosen->action) return chosen;
    throw mistake("give one of the commands " + joined(chosen->commands, ", ", &Command::name));
}

} // namespace tx::cli
