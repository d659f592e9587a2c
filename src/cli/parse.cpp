// The parts of command.hpp that use most of CLI11, which is slow to optimise.
#include "program.hpp"

#include <texelate/core/version.hpp>
#include <texelate/io/detail/cell.hpp>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>
#include <cmath>

namespace tx::cli {
namespace {

Command& set_up(Command& command, const Words& examples) {
    command.footer(examples.empty() ? "" : "Examples:\n  " + detail::joined(examples, "\n  "));
    return *command.callback([&command] {
        if (!command.get_subcommands().empty()) return;
        const std::vector<const Command*> offered = std::as_const(command).get_subcommands({});
        throw CLI::ValidationError("give one of the commands " + detail::joined(offered, ", ", &Command::get_name));
    });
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

std::unique_ptr<Command> make_program(const std::string& name, const std::string& about, const Words& examples) {
    auto program = std::make_unique<Command>(about, name);
    program->set_version_flag("--version", concat(name, ' ', version()));
    // Its commands inherit these.
    program->get_formatter()->column_width(26);
    program->option_defaults()->take_last()->disable_flag_override();
    program->require_subcommand(0, 1);
    set_up(*program, examples);
    return program;
}

Command& add_command(Command& parent, const std::string& name, const std::string& about, const Words& examples) {
    return set_up(*parent.add_subcommand(name, about), examples);
}

CLI::Option* add_option(Command& command, const std::string& name, const std::string& value, const std::string& about,
                        const std::function<void(const std::string&)>& set) {
    const auto take = [name, set, choices = choices_in(value)](const Words& values) {
        try {
            for (const std::string& given : values) {
                if (!choices.empty() && std::ranges::count(choices, given) == 0)
                    throw ArgumentError(concat('\'', given, "' is not one of ", detail::joined(choices, ", ")));
                set(given);
            }
        } catch (const ArgumentError& error) {
            throw CLI::ValidationError(name, error.what());
        }
        return true;
    };
    return command.add_option(name, take, about)->type_name(value);
}

CLI::Option* add_text(Command& command, const std::string& name, const std::string& value, std::string& target,
                      const std::string& about) {
    return add_option(command, name, value, about, [&target](const std::string& given) { target = given; });
}

CLI::Option* add_list(Command& command, const std::string& name, const std::string& value, Words& target,
                      const std::string& about) {
    return add_option(command, name, value, about, [&target](const std::string& given) { target.push_back(given); })
        ->take_all();
}

void add_files(Command& command, Words& target, const std::string& about) {
    add_list(command, "FILE", "", target, about)->expected(1, -1)->allow_extra_args()->required();
}

Words choices_in(const std::string& value) {
    return value.find('|') == std::string::npos ? Words{} : CLI::detail::split(value, '|');
}

void dispatch(Command& program, int argc, const char* const* argv) {
    try {
        program.parse(argc, argv);
    } catch (const CLI::CallForVersion& request) {
        print(request.what());
    } catch (const CLI::Success&) {
        std::string help = program.help();
        print(CLI::detail::rtrim(help));
    }
}

} // namespace tx::cli
