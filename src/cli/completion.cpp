// texelate completion: scripts for bash, zsh and fish, made from the same description as the parser and the help.
#include "program.hpp"

#include <iomanip>

namespace tx::cli {
namespace {

std::string spaced(const std::vector<std::string>& words) { return detail::joined(words, " "); }

/// What may come first after a command: its subcommands, or the choices of its first argument.
std::string first_words(const Command& command) {
    const auto arguments = command.get_options(&CLI::Option::get_positional);
    if (!arguments.empty()) return spaced(choices_in(arguments[0]->get_type_name()));
    return detail::joined(command.get_subcommands({}), " ", &Command::get_name);
}

/// The branches of a `case` on the words typed so far, with the longest paths first.
std::string bash_cases(const Command& command, const std::string& path) {
    std::string cases, values;
    for (const Command* inner : command.get_subcommands({}))
        cases += bash_cases(*inner, path + inner->get_name() + ' ');
    Words flags;
    for (const CLI::Option* flag : command.get_options(&CLI::Option::nonpositional)) {
        flags.push_back(flag->get_name());
        if (const std::string value = flag->get_type_name(); !value.empty())
            values += concat("        ", flags.back(), ") words='", spaced(choices_in(value)), "' ;;\n");
    }
    return concat(cases, "    '", path, "'*)\n      case $previous in\n", values, "        *) [[ $typed == '", path,
                  "' ]] && words='", first_words(command), "'\n           [[ $current == -* ]] && words='",
                  spaced(flags), "' ;;\n      esac ;;\n");
}

std::string bash_script(const Command& program) {
    return concat("_texelate() {\n"
                  "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} typed= words= i\n"
                  "  for ((i = 1; i < COMP_CWORD; i++)); do typed+=\"${COMP_WORDS[i]} \"; done\n"
                  "  case $typed in\n",
                  bash_cases(program, ""),
                  "  esac\n"
                  "  COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
                  "}\n"
                  "complete -o default -F _texelate ",
                  program.get_name());
}

std::string fish_lines(const Command& command, const std::string& program, const std::string& condition) {
    const std::string start = concat("complete -c ", program, " -n '", condition), words = first_words(command);
    std::ostringstream lines;
    if (!words.empty())
        lines << start << "; and not __fish_seen_subcommand_from " << words << "' -f -a '" << words << "'\n";
    for (const CLI::Option* flag : command.get_options(&CLI::Option::nonpositional)) {
        const std::string value = flag->get_type_name();
        lines << start << "' -l " << flag->get_single_name();
        if (value == "FILE" || value == "DIR") {
            lines << " -r";
        } else if (!value.empty()) {
            lines << " -x -a '" << spaced(choices_in(value)) << '\'';
        }
        lines << " -d " << std::quoted(flag->get_description(), '\'') << '\n';
    }
    for (const Command* inner : command.get_subcommands({}))
        lines << fish_lines(*inner, program, condition + "; and __fish_seen_subcommand_from " + inner->get_name());
    return lines.str();
}

} // namespace

void add_completion_command(Command& program) {
    const auto shell = std::make_shared<std::string>();
    Command& completion =
        add_command(program, "completion", "Print a script that lets a shell complete commands and flags",
                    {"source <(texelate completion bash)", "source <(texelate completion zsh)",
                     "texelate completion fish | source"});
    add_text(completion, "SHELL", "bash|zsh|fish", *shell, "The shell that will run it")->required();
    completion.callback([shell, &program] {
        if (*shell == "zsh")
            print("autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit");
        print(*shell == "fish" ? fish_lines(program, program.get_name(), "true") : bash_script(program));
    });
}

} // namespace tx::cli
