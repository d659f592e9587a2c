// Fused expressions as GLSL functions.
#include <texelate/compile/glsl/writer.hpp>

namespace tx::glsl {
namespace {

using plan::Instruction;
using plan::Span;

std::string type_of(const Instruction& line) { return kernel::vector_name(line.dtype, line.span == Span::one ? 1 : 4); }

/// One of the four values of a line, or the only one.
std::string lane_of(const plan::Program& program, int number, int lane) {
    if (program[number].span == Span::one) return concat('v', number);
    return kernel::has_vectors(program[number].dtype) ? concat('v', number, '.', "xyzw"[lane])
                                                      : concat('v', number, '[', lane, ']');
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

/// The type whose files hold a call: the widest in kind among its result and its operands.
DType family_of(const plan::Program& program, const Instruction& line) {
    DType family = line.dtype;
    for (const int operand : line.operands)
        if (const DType dtype = program[operand].dtype; detail::is_wide(dtype)) family = std::max(family, dtype);
    return family;
}

std::string call_text(Writer& out, const plan::Program& program, const Instruction& line) {
    const graph::Call& call = line.call;
    if (const DType family = family_of(program, line); !call.file.empty()) out.need(file_of(call, family), family);
    const std::string name = call.snippet ? out.need(*call.snippet) + call.snippet->functions.back().name
                                          : concat(call.name.empty() ? "" : "tx_", call.name);
    const auto lane = [&](int number) {
        const auto operand = [&](int from) { return lane_of(program, from, number); };
        return concat(name, '(', detail::joined(line.operands, ", ", operand), ')');
    };
    const std::string value = line.span == Span::one
                                  ? lane(0)
                                  : concat(type_of(line), '(', detail::joined(std::array{0, 1, 2, 3}, ", ", lane), ')');
    return detail::is_narrow(line.dtype) ? concat("bitfieldExtract(", value, ", 0, ", 8 * traits(line.dtype).bytes, ')')
                                         : value;
}

std::string value_text(Writer& out, const plan::Program& program, const Instruction& line) {
    const std::string argument = concat("arguments[", line.argument, ']');
    switch (line.kind) {
    case Instruction::Kind::parameter: return line.argument == 0 ? "a" : "b";
    case Instruction::Kind::constant:
        if (detail::is_wide(line.dtype)) {
            const auto word = [&](char plane) { return concat(argument, '.', plane); };
            const std::string_view planes("xyzw", traits(line.dtype).planes);
            return concat("tx_", graph::joining(line.dtype).name, '(', detail::joined(planes, ", ", word), ')');
        }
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

void write_lines(Writer& out, const plan::Program& program) {
    for (int number = 1; number < std::ssize(program); ++number) {
        const Instruction& line = program[number];
        out.need(line.dtype);
        if (line.kind == Instruction::Kind::view) {
            write_view(out, program, line, number);
        } else {
            out.line("    ", type_of(line), " v", number, " = ", value_text(out, program, line), ';');
        }
    }
}

} // namespace

void write_function(Writer& out, std::string_view name, const plan::Program& program) {
    const bool texels = program[0].span == Span::texel;
    const DType dtype = program.back().dtype;
    const std::string type = texels ? kernel::texel_name(dtype) : kernel::carried_name(dtype);
    if (texels && program.size() == 2 && program[1].kind == Instruction::Kind::fetch) {
        out.line(type, ' ', name, "(uint texel) { return ", type, "(fetch_texel(page", program[1].number,
                 ", arguments[", program[1].argument, "], texel)); }");
        return;
    }
    out.line(type, ' ', name, texels ? "(uint texel) {\n    uint v0 = texel << 2;" : "(uint v0) {");
    write_lines(out, program);
    const int last = static_cast<int>(program.size()) - 1;
    const auto lane = [&](int number) { return kernel::carried(dtype, lane_of(program, last, number)); };
    if (!detail::is_wide(dtype)) return out.line("    return ", type, "(v", last, ");\n}");
    out.line("    return ",
             texels ? concat(type, '(', detail::joined(std::array{0, 1, 2, 3}, ", ", lane), ')') : lane(0), ";\n}");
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
        out.line(kernel::texel_name(outputs[i]), " pending", i, " = ", kernel::zero_texel(outputs[i]), ';');
        writes += concat("    write", i, "(texel, pending", i, ");\n");
    }
    out.line("void flush(uint texel) {\n", writes, '}');
}

void write_traced(Writer& out, std::string_view name, const plan::Program& program, DType parameters) {
    const std::string_view type = kernel::scalar_name(program.back().dtype);
    out.need(parameters);
    out.line(type, ' ', name, '(', kernel::scalar_name(parameters), " a, ", kernel::scalar_name(parameters), " b) {");
    write_lines(out, program);
    out.line("    return v", program.size() - 1, ";\n}");
}

} // namespace tx::glsl
