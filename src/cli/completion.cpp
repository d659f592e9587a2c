// texelate completion: scripts for bash, zsh and fish, made from the same description as the parser and the help.
#include "program.hpp"

namespace tx::cli {
namespace {

std::string spaced(const std::vector<std::string>& words) { return detail::joined(words, " "); }

bool is_flag(const Option& option) { return option.name.starts_with('-'); }
bool takes_path(const Option& option) {
    return option.value.find("FILE") != std::string::npos || option.value == "DIR";
}

/// What may come first after a command: its subcommands, or the choices of its first argument.
std::vector<std::string> first_words(const Command& command) {
    std::vector<std::string> words;
    for (const Command& inner : command.commands) words.push_back(inner.name);
    const auto first = std::find_if_not(command.options.begin(), command.options.end(), is_flag);
    return first == command.options.end() ? words : first->choices;
}

/// The branches of a `case` on the words typed so far, with the longest paths first.
std::string bash_cases(const Command& command, const std::string& path) {
    std::string cases, values;
    for (const Command& inner : command.commands) cases += bash_cases(inner, path + inner.name + ' ');
    std::vector<std::string> flags{"--help"};
    if (path.empty()) flags.emplace_back("--version");
    for (const Option& option : command.options) {
        if (!is_flag(option)) continue;
        flags.push_back(option.name);
        if (!option.value.empty())
            values += concat("        ", option.name, ") words='", spaced(option.choices), "' ;;\n");
    }
    return concat(cases, "    '", path, "'*)\n      case $previous in\n", values, "        *) [[ $typed == '", path,
                  "' ]] && words='", spaced(first_words(command)), "'\n           [[ $current == -* ]] && words='",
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
                  program.name);
}

std::string fish_quoted(const std::string& text) {
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' || c == '\\' ? concat('\\', c) : concat(c);
    return quoted + '\'';
}

std::string fish_lines(const Command& command, const std::string& program, const std::string& condition) {
    const std::string start = concat("complete -c ", program, " -n '", condition), words = spaced(first_words(command));
    std::string lines;
    if (!words.empty())
        lines = concat(start, "; and not __fish_seen_subcommand_from ", words, "' -f -a '", words, "'\n");
    for (const Option& option : command.options) {
        if (!is_flag(option)) continue;
        const std::string value = option.value.empty() ? ""
                                  : takes_path(option) ? " -r"
                                                       : " -x -a '" + spaced(option.choices) + "'";
        lines += concat(start, "' -l ", option.name.substr(option.name.rfind("--") + 2), value, " -d ",
                        fish_quoted(option.help), '\n');
    }
    for (const Command& inner : command.commands)
        lines += fish_lines(inner, program, condition + "; and __fish_seen_subcommand_from " + inner.name);
    return lines;
}

} // namespace

void add_completion_command(Command& program) {
    const auto shell = std::make_shared<std::string>();
    Command& completion = program.command("completion", "Print a script that lets a shell complete commands and flags");
    completion.examples = "  source <(texelate completion bash)\n"
                          "  source <(texelate completion zsh)\n"
                          "  texelate completion fish | source";
    Option& which = completion.text("SHELL", "WORD", *shell, "One of");
    which.choices = {"bash", "zsh", "fish"};
    which.required = true;
    completion.action = [shell, &program] {
        if (*shell == "zsh")
            print("autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit");
        print(*shell == "fish" ? fish_lines(program, program.name, "true") : bash_script(program));
    };
}

} // namespace tx::cli
