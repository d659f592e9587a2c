// Fused expressions as GLSL functions.
#include <texelate/compile/glsl/writer.hpp>
#include <texelate/graph/operations.hpp>

namespace tx::glsl {
namespace {

using plan::Instruction;
using plan::Span;

std::string_view type_of(const Instruction& line) {
    return line.span == Span::one ? kernel::scalar_name(line.dtype) : kernel::vector_name(line.dtype);
}

/// Whether an index holds all four of its elements, and not only the first.
bool has_lanes(Span span) { return span == Span::lanes || span == Span::broken_run || span == Span::broken_one; }

/// An index as the functions of shaders/engine take it: a uint for one element and a uvec4 for four.
std::string indices(const plan::Program& program, int number) {
    const Span span = program[number].span;
    return span == Span::one || has_lanes(span) ? concat('v', number) : concat("consecutive(v", number, ')');
}

void write_view(Writer& out, const plan::Program& program, const Instruction& line, int number) {
    const std::string_view type = has_lanes(line.span) ? "uvec4 " : "uint ";
    const int from = line.operands[0];
    const std::string rest = concat("rest", number);
    const std::string view = concat("arguments[", line.argument, ']');
    // Only a view with no axes narrows four scattered indices to one, and it ignores them.
    const bool narrows = !has_lanes(line.span) && has_lanes(program[from].span);
    out.line("    ", type, rest, " = ",
             has_lanes(line.span) ? concat("uvec4(", indices(program, from), ')')
                                  : concat('v', from, narrows ? ".x" : ""),
             ';');
    out.line("    ", type, 'v', number, " = ", type.substr(0, type.size() - 1), '(', view, ".x);");
    for (int axis = 0; axis < line.number; ++axis)
        out.line("    v", number, " += coordinate(", rest, ", arguments[", line.argument + 1 + 2 * axis,
                 "]) * arguments[", line.argument + 2 + 2 * axis, "].x;");
    out.line("    v", number, " += ", rest, " * ", view, ".y;");
    if (line.operands.size() > 1)
        out.line("    v", number, " += ", type.substr(0, type.size() - 1), "(v", line.operands[1], ") * ", view, ".z;");
}

std::string call_text(Writer& out, const plan::Program& program, const Instruction& line) {
    const graph::Call& call = line.call;
    if (!call.snippet) out.need(call.file);
    const std::string name =
        call.snippet ? out.need(*call.snippet) + call.snippet->functions.back().name : concat("tx_", call.name);
    auto lane = [&](std::string_view swizzle) {
        std::string text = name + '(';
        for (int operand : line.operands)
            text +=
                concat(text.back() == '(' ? "v" : ", v", operand, program[operand].span == Span::one ? "" : swizzle);
        return text + ')';
    };
    if (line.span == Span::one) return lane("");
    return concat(type_of(line), '(', lane(".x"), ", ", lane(".y"), ", ", lane(".z"), ", ", lane(".w"), ')');
}

std::string value_text(Writer& out, const plan::Program& program, const Instruction& line) {
    const std::string argument = concat("arguments[", line.argument, ']');
    switch (line.kind) {
    case Instruction::Kind::parameter: return line.argument == 0 ? "a" : "b";
    case Instruction::Kind::constant:
        return concat(line.dtype == DType::float32 ? "uintBitsToFloat" : type_of(line), '(', argument, ".x)");
    case Instruction::Kind::position: return concat(indices(program, line.operands[0]), " + ", argument, ".x");
    case Instruction::Kind::host_fetch:
        return concat("host_element(page", line.number, ", ", argument, ", ", indices(program, line.operands[0]), ')');
    case Instruction::Kind::picture_fetch:
        return concat(type_of(line), "(fetch_picture(page", line.number, ", ", argument, ", ",
                      indices(program, line.operands[0]), "))");
    case Instruction::Kind::fetch: {
        const bool run = line.span == Span::run || line.span == Span::broken_run;
        const char* function = line.span == Span::texel        ? "fetch_texel"
                               : line.span == Span::broken_one ? "fetch_ends"
                               : run                           ? "fetch_run"
                                                               : "fetch";
        return concat(type_of(line), '(', function, "(page", line.number, ", ", argument, ", v", line.operands[0],
                      line.span == Span::texel ? " >> 2" : "", run ? concat(", ", line.beside) : "", "))");
    }
    default: return call_text(out, program, line);
    }
}

void write_body(Writer& out, const plan::Program& program, std::string_view result_type) {
    for (int number = 1; number < std::ssize(program); ++number) {
        const Instruction& line = program[number];
        if (line.kind == Instruction::Kind::view) {
            write_view(out, program, line, number);
        } else {
            out.line("    ", type_of(line), " v", number, " = ", value_text(out, program, line), ';');
        }
    }
    out.line("    return ", result_type, "(v", program.size() - 1, ");\n}");
}

} // namespace

void Writer::need(std::string_view file) {
    const std::string directive = concat("#include \"math/", file, ".glsl\"\n");
    if (libraries_.find(directive) == std::string::npos) libraries_ += directive;
}

std::string Writer::paste(const kernel::Snippet& snippet, std::string_view prefix,
                          const std::vector<std::string>& others) {
#define TEXELATE_ROW(name, arity, rule, file) {"tx_" #name, #file},
    static constexpr std::pair<std::string_view, std::string_view> files[] = {TEXELATE_OPERATIONS(TEXELATE_ROW)};
#undef TEXELATE_ROW
    for (const auto& [name, file] : files)
        if (snippet.words.contains(name)) need(file);
    std::string text = concat("#line ", snippet.name, '\n', snippet.prefixed(prefix, others), "\n#line\n");
    for (const std::string& name : snippet.macros) text += concat("#undef ", name, '\n');
    return text;
}

std::string Writer::need(const kernel::Snippet& snippet) {
    for (const auto& [other, prefix] : used_)
        if (*other == snippet) return prefix;
    const std::string prefix = new_prefix();
    snippets_ += paste(snippet, prefix, {});
    return used_.emplace_back(&snippet, prefix).second;
}

void write_function(Writer& out, std::string_view name, const plan::Program& program) {
    const bool texels = program[0].span == Span::texel;
    const DType dtype = program.back().dtype;
    const std::string_view type = texels ? kernel::vector_name(dtype) : kernel::scalar_name(dtype);
    if (texels && program.size() == 2 && program[1].kind == Instruction::Kind::fetch) {
        out.line(type, ' ', name, "(uint texel) { return ", type, "(fetch_texel(page", program[1].number,
                 ", arguments[", program[1].argument, "], texel)); }");
        return;
    }
    out.line(type, ' ', name, texels ? "(uint texel) {\n    uint v0 = texel << 2;" : "(uint v0) {");
    write_body(out, program, type);
}

void write_call(Writer& out, std::string_view name, std::string arguments, const kernel::Signature& function,
                std::string_view result) {
    for (std::size_t i = 0; i < function.outs.size(); ++i) {
        out.line("    ", function.outs[i], ' ', result, i, ';');
        arguments += concat(arguments.empty() ? "" : ", ", result, i);
    }
    const std::string kept = function.outs.empty() ? concat(function.result, ' ', result, "0 = ") : "";
    out.line("    ", kept, name, '(', arguments, ");");
}

void write_pending(Writer& out, const std::vector<DType>& outputs) {
    std::string writes;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        out.line(kernel::vector_name(outputs[i]), " pending", i, " = ", kernel::vector_name(outputs[i]), "(0);");
        writes += concat("    write", i, "(texel, pending", i, ");\n");
    }
    out.line("void flush(uint texel) {\n", writes, '}');
}

void write_traced(Writer& out, std::string_view name, const plan::Program& program, DType parameters) {
    const std::string_view type = kernel::scalar_name(program.back().dtype);
    out.line(type, ' ', name, '(', kernel::scalar_name(parameters), " a, ", kernel::scalar_name(parameters), " b) {");
    write_body(out, program, type);
}

} // namespace tx::glsl
