#include <texelate/kernel/snippet.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>

namespace tx::kernel {
namespace {

struct Token {
    std::string text;
    int line;
    std::size_t offset;
    /// Whether it names a member of a struct or a vector.
    bool member = false;
    /// Whether it is in a declaration that began with `const`.
    bool constant = false;
};

constexpr std::string_view wide_names = "; the wide types are double, Int64, UInt64, Complex64 and Complex128";

bool is_word(char c) { return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); }

bool is_qualifier(std::string_view word) {
    return word == "in" || word == "const" || word == "precise" || word == "highp" || word == "mediump" ||
           word == "lowp";
}

template <class T> void add_once(std::vector<T>& list, const T& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

/// Blanks the comments, keeping every line where it is, so that no driver sees what they hold.
void blank_comments(Snippet& snippet) {
    std::string& text = snippet.source;
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    std::erase(text, '\r');
    int line = 1;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool block = text.compare(i, 2, "/*") == 0;
        if (block || text.compare(i, 2, "//") == 0) {
            const std::size_t close = block ? text.find("*/", i + 2) : text.find('\n', i);
            if (block && close == std::string::npos) snippet.fail(line, "this comment is never closed");
            const std::size_t end = block ? close + 2 : std::min(close, text.size());
            std::replace_if(
                text.data() + i, text.data() + end, [](char c) { return c != '\n'; }, ' ');
        }
        if (text[i] == '\n') {
            ++line;
        } else if (text[i] != '\t' && (text[i] < ' ' || text[i] > '~' || text[i] == '\\' || text[i] == '"')) {
            snippet.fail(line, "GLSL 4.1 does not allow quotes, backslashes or non-ASCII characters outside comments");
        }
    }
}

std::vector<Token> tokenize(const std::string& text) {
    std::vector<Token> tokens;
    int line = 1;
    for (std::size_t i = 0, end = 0; i < text.size(); i = end) {
        end = i + 1;
        while (is_word(text[i]) && end < text.size() && is_word(text[end])) ++end;
        if (text[i] == '\n') ++line;
        if (text[i] > ' ') tokens.push_back({text.substr(i, end - i), line, i});
    }
    bool in_struct = false;
    bool constant = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto near = [&](std::size_t place) { return place < tokens.size() ? tokens[place].text : ""; };
        const std::string& word = tokens[i].text;
        if (word == "{" || word == "}") in_struct = word == "{" && (near(i - 1) == "struct" || near(i - 2) == "struct");
        const bool declared = near(i + 1) == ";" || near(i + 1) == "," || near(i + 1) == "[";
        tokens[i].member = near(i - 1) == "." || (in_struct && declared && near(i - 1) != "{" && near(i - 1) != ";");
        constant = word == "const" || (constant && word != ";");
        tokens[i].constant = constant;
    }
    return tokens;
}

/// The tokens outside preprocessor lines, less qualifiers. Checks that directives and brackets stay inside.
std::vector<Token> code_tokens(Snippet& snippet) {
    const std::vector<Token> tokens = tokenize(snippet.source);
    std::vector<Token> code;
    std::vector<Token> open;
    int directive_line = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string& text = tokens[i].text;
        const int line = tokens[i].line;
        if (is_word(text[0]) && !tokens[i].member) snippet.words.insert(text);
        if (text == "(" && i > 0) snippet.words.insert(tokens[i - 1].text + text);
        if (text == "for" || text == "while") snippet.loops = true;
        if (line == directive_line) continue;
        if (text == "#") {
            directive_line = line;
            const std::string word = i + 2 < tokens.size() ? tokens[i + 1].text : "";
            if (word != "define") snippet.fail(line, "#define is the only directive that a snippet may use");
            add_once(snippet.macros, tokens[i + 2].text);
            continue;
        }
        if (text == "uniform" || text == "discard")
            snippet.fail(line, concat("a snippet cannot use '", text, "'; values go in and out through its function"));
        if (text == "{" || text == "(") open.push_back(tokens[i]);
        if (text == "}" || text == ")") {
            if (open.empty()) snippet.fail(line, concat("this '", text, "' closes nothing"));
            if (open.back().text != (text == "}" ? "{" : "(")) break;
            open.pop_back();
        }
        if (!is_qualifier(text)) code.push_back(tokens[i]);
    }
    if (!open.empty()) snippet.fail(open.back().line, concat("this '", open.back().text, "' is never closed"));
    return code;
}

Signature read_signature(const std::vector<Token>& code, std::size_t name) {
    Signature signature{.name = code[name].text, .result = code[name - 1].text, .line = code[name].line};
    for (std::size_t i = name + 2; code[i].text != ")"; ++i) {
        if ((i > name + 2 && code[i - 1].text != ",") || code[i].text == "void") continue;
        if (code[i].text == "out") {
            signature.outs.push_back(code[i + 1].text);
        } else if (!signature.outs.empty()) {
            signature.outs.push_back("in " + code[i].text); // No type has this name, so results() refuses it.
        } else {
            signature.parameters.push_back(code[i].text);
            signature.last_name = code[i + 1].text;
        }
    }
    return signature;
}

void read_state(Snippet& snippet, const std::vector<Token>& code, std::size_t brace) {
    ValueType type{DType::float32};
    for (std::size_t i = brace + 1; code[i].text != "}"; ++i) {
        const std::string& before = code[i - 1].text;
        if (before == "{" || before == ";") {
            type = snippet.value_type(code[i].text, code[i].line);
        } else if (code[i].text == "[") {
            snippet.fail(code[i].line, "a State cannot hold arrays");
        } else if (is_word(code[i].text[0])) {
            for (int c = 0; c < type.width; ++c) snippet.state.push_back({code[i].text, type.dtype, c, type.width});
        }
    }
}

} // namespace

Snippet::Snippet(std::string text, std::string label)
    : written(std::move(text)), source(written), name(std::move(label)) {
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c >= 0 && c < ' '; }, ' ');
    blank_comments(*this);
    const std::vector<Token> code = code_tokens(*this);
    int depth = 0;
    bool initializer = false;
    for (std::size_t i = 1; i + 1 < code.size(); ++i) {
        const std::string& word = code[i].text;
        const std::string& next = code[i + 1].text;
        depth += (word == "{" || word == "(" || word == "[") - (word == "}" || word == ")" || word == "]");
        if (depth > 0) continue;
        if (word == "=" || word == ";" || word == ",") initializer = word == "=";
        const bool after_type = is_word(code[i - 1].text[0]) || code[i - 1].text == "," || code[i - 1].text == "]";
        if (initializer || !is_word(word[0]) || !after_type || is_word(next[0])) continue;
        add_once(globals, word);
        if (next == "(") functions.push_back(read_signature(code, i));
        if (next != "(" && next != "{" && !code[i].constant) variable_line = code[i].line;
        if (next == "{" && word == "State") read_state(*this, code, i + 1);
    }
    if (functions.empty()) fail(1, "expected a function, such as float f(float x) { return x * x; }");
}

const Signature* Snippet::function(std::string_view function_name) const {
    const auto found = std::find_if(functions.rbegin(), functions.rend(),
                                    [&](const Signature& signature) { return signature.name == function_name; });
    return found == functions.rend() ? nullptr : &*found;
}

DType Snippet::scalar_type(const std::string& type, int line) const {
    for (const TypeTraits& row : type_table)
        if (type == row.glsl) return row.dtype;
    fail(line, concat("expected float, int, uint or bool, but found '", type, "'", wide_names));
}

ValueType Snippet::value_type(const std::string& type, int line) const {
    for (const TypeTraits& row : type_table)
        for (int width = 1; width <= 4; ++width)
            if (type == vector_name(row.dtype, width)) return {row.dtype, width};
    fail(line, concat("expected float, int, uint, bool or a vector of them, but found '", type, "'", wide_names));
}

std::vector<ValueType> Snippet::results(const Signature& function) const {
    if (function.outs.empty() == (function.result == "void"))
        fail(function.line, concat(function.name, " must either return a value, or be void and have out parameters"));
    std::vector<ValueType> types;
    for (const std::string& type : function.outs.empty() ? std::vector{function.result} : function.outs)
        types.push_back(value_type(type, function.line));
    return types;
}

std::string Snippet::prefixed(std::string_view prefix, const std::vector<std::string>& others) const {
    std::string text;
    std::size_t copied = 0;
    for (const Token& token : tokenize(source)) {
        if (token.member || std::ranges::count(globals, token.text) + std::ranges::count(others, token.text) == 0)
            continue;
        text.append(source, copied, token.offset - copied).append(prefix);
        copied = token.offset;
    }
    return text.append(source, copied);
}

void Snippet::fail(int line, const std::string& message) const {
    throw CompileError(concat(name, ':', line, ": error: ", message));
}

std::string_view scalar_name(DType dtype) { return traits(dtype).glsl; }

std::string vector_name(DType dtype, int width) {
    const std::string_view scalar = scalar_name(dtype);
    if (width == 1) return std::string(scalar);
    if (!has_vectors(dtype)) return concat(scalar, '[', width, ']');
    return concat(scalar.substr(0, dtype == DType::float32 ? 0 : 1), "vec", width);
}

std::string zero_text(DType dtype) {
    return concat(scalar_name(dtype), has_vectors(dtype) || detail::is_complex(dtype) ? "(0)" : "(0u, 0u)");
}

std::string carried_name(DType dtype) {
    return detail::has_doubles(dtype) ? concat("uvec", traits(dtype).planes) : std::string(scalar_name(dtype));
}

std::string texel_name(DType dtype) {
    return detail::is_wide(dtype) ? carried_name(dtype) + "[4]" : vector_name(dtype, 4);
}

std::string carried(DType dtype, const std::string& value) {
    return detail::has_doubles(dtype) ? concat("words_of(", value, ')') : value;
}

std::string opened(DType dtype, const std::string& value) {
    return detail::has_doubles(dtype) ? concat("tx_", dtype, "_of(", value, ')') : value;
}

std::string zero_texel(DType dtype) {
    if (!detail::is_wide(dtype)) return texel_name(dtype) + "(0)";
    return concat(texel_name(dtype), '(', detail::joined(std::vector(4, carried(dtype, zero_text(dtype))), ", "), ')');
}

} // namespace tx::kernel
