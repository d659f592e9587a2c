// The glue between reducers and the fold kernels. The reducers of a pass run side by side as the parts of one State.
#include <texelate/compile/glsl/writer.hpp>

#include <algorithm>

namespace tx::glsl {
namespace {

/// A reducer with the prefix that its names carry in this shader.
struct Part {
    const kernel::Reducer& reducer;
    std::string prefix;
    /// The place of its first array among those that are lifted.
    int first = 0;

    /// Such a part is carried as the words of its fields; kernel/snippet.hpp says why.
    bool has_doubles() const { return std::ranges::any_of(reducer.state, detail::has_doubles, &kernel::Field::dtype); }
    std::string carried(const std::string& state) const {
        return has_doubles() ? concat(prefix, "carried(", state, ')') : state;
    }
    std::string opened(const std::string& state) const {
        return has_doubles() ? concat(prefix, "opened(", state, ')') : state;
    }
};

std::string component(const std::string& value, int number, int width) {
    return width == 1 ? value : concat(value, '[', number, ']');
}

std::string field_of(const std::string& state, const kernel::Field& field) {
    return component(concat(state, '.', field.name), field.component, field.width);
}

Part write_reducer(Writer& out, const kernel::Reducer& reducer, const plan::Program& function) {
    out.need(reducer.input);
    for (const kernel::Field& field : reducer.state) out.need(field.dtype);
    if (reducer.snippet) return {reducer, out.need(*reducer.snippet)};
    const std::string prefix = out.new_prefix();
    constexpr std::string_view names[] = {"State", "lift",  "lift4",  "combine", "finish",
                                          "user",  "order", "placed", "place",   "term"};
    for (std::string_view name : names) out.line("#define ", name, ' ', prefix, name);
    out.line("#define T ", kernel::scalar_name(reducer.input), "\n#define T4 ", kernel::texel_name(reducer.input));
    for (std::string_view name : reducer.defines) out.line("#define ", name);
    if (!function.empty()) write_traced(out, "user", function, reducer.input);
    out.line("#paste \"reduce/", reducer.file, ".glsl\"\n#undef T\n#undef T4");
    for (std::string_view name : names) out.line("#undef ", name);
    for (std::string_view name : reducer.defines) out.line("#undef ", name);
    return {reducer, prefix};
}

/// State(piece(part 0), piece(part 1), ...)
template <class Piece> std::string each_part(const std::vector<Part>& parts, const Piece& piece) {
    std::string text = "State(";
    for (std::size_t i = 0; i < parts.size(); ++i)
        text += concat(i > 0 ? ", " : "", parts[i].carried(piece(parts[i], i)));
    return text + ')';
}

/// A part's own State, whose fields are value(number), value(number + 1) and so on.
template <class Value> std::string own_state(const Part& part, std::size_t& number, const Value& value) {
    std::string text = part.prefix + "State(";
    for (const kernel::Field& field : part.reducer.state) {
        const std::string type = kernel::has_vectors(field.dtype) ? kernel::vector_name(field.dtype, field.width) : "";
        text += concat(text.back() == '(' ? "" : ", ", field.component == 0 ? type + '(' : "",
                       value(number++, field.dtype), field.component + 1 == field.width ? ")" : "");
    }
    return text + ')';
}

/// A State whose fields, counted through all the parts, are value(0), value(1) and so on.
template <class Value> std::string from_fields(const std::vector<Part>& parts, const Value& value) {
    std::size_t number = 0;
    return each_part(parts, [&](const Part& part, std::size_t) { return own_state(part, number, value); });
}

/// Writes the struct Words that carries a part with doubles, and the functions to and from it.
void write_words(Writer& out, const Part& part) {
    const std::string words = part.prefix + "Words", state = part.prefix + "State";
    const std::vector<kernel::Field>& fields = part.reducer.state;
    out.line("struct ", words, " {");
    for (std::size_t i = 0; i < fields.size(); ++i)
        out.line("    ", kernel::carried_name(fields[i].dtype), " field", i, ';');
    const auto carried = [](const kernel::Field& field) { return kernel::carried(field.dtype, field_of("s", field)); };
    out.line("};\n", words, ' ', part.carried(state + " s"), " { return ", words, '(',
             detail::joined(fields, ", ", carried), "); }");
    std::size_t number = 0;
    const auto opened = [](std::size_t i, DType dtype) { return kernel::opened(dtype, concat("s.field", i)); };
    out.line(state, ' ', part.opened(words + " s"), " { return ", own_state(part, number, opened), "; }");
}

/// The State of value(0), value(1) and so on, which are elements of the reducer's arrays.
template <class Value> std::string lifted(const Part& part, const Value& value, std::string_view position) {
    std::string text = concat(part.prefix, "lift(", value(0));
    for (int i = 1; i < part.reducer.arity; ++i) text += concat(", ", value(i));
    if (part.reducer.indexed) text += concat(", int((", position, ").x)");
    return concat(text, part.reducer.snippet ? "" : concat(", ", position), ')');
}

void write_readers(Writer& out, const plan::Shader& shader, const std::vector<Part>& parts,
                   const kernel::Form::States& states) {
    // The State made from value(0), value(1) and so on, which are the input arrays' values.
    auto state = [&](const auto& carried, std::string_view position) {
        const auto value = [&](int input) {
            const plan::Program& program = (shader.texels[input].empty() ? shader.elements : shader.texels)[input];
            return kernel::opened(program.back().dtype, carried(input));
        };
        if (!states.lift) return from_fields(parts, [&](std::size_t i, DType) { return value(states.inputs[i]); });
        return each_part(parts, [&](const Part& part, std::size_t) {
            const auto element = [&](int i) { return value(states.inputs[part.first + i]); };
            return lifted(part, element, position);
        });
    };
    const auto& inputs = shader.form->inputs;
    if (states.access == kernel::Access::elements) {
        out.line("State ", states.name, "_at(uint index, uvec2 position) { return ",
                 state([&](int input) { return inputs[input].name + "(index)"; }, "position"), "; }");
        return;
    }
    // Values holds four elements of each input array.
    const std::string values = states.access == kernel::Access::columns ? "Values" : concat(states.name, "_Values");
    std::vector<int> arrays;
    for (int input = states.inputs[0]; input < std::ssize(inputs) && inputs[input].name.starts_with(states.name);)
        arrays.push_back(input++);
    auto type = [&](int input) { return kernel::texel_name(shader.texels[input].back().dtype); };
    auto each_array = [&](const auto& piece) {
        std::string text = values + '(';
        for (int input : arrays) text += concat(input == arrays[0] ? "" : ", ", piece(input));
        return text + ')';
    };
    out.line("struct ", values, " {");
    for (int input : arrays) out.line("    ", type(input), " x", input, ';');
    out.line("};\n", values, ' ', states.name, "_values(uint texel) { return ",
             each_array([&](int input) { return inputs[input].name + "4(texel)"; }), "; }");
    out.line("State ", states.name, "_one(", values, " v, int lane, uvec2 position) { return ",
             state([](int input) { return concat("v.x", input, "[lane]"); }, "position"), "; }");

    const std::string lanes = concat("    for (int i = 0; i < 4; ++i) lanes[i] = ", states.name,
                                     "_one(v, i, position + uvec2(uint(i) * step, 0u));");
    out.line("State ", states.name, "_four(", values, " v, uvec2 position, uint step) {\n    State lanes[4];\n", lanes,
             "\n    State all = combine(combine(lanes[0], lanes[1]), combine(lanes[2], lanes[3]));");
    for (std::size_t i = 0; i < parts.size() && states.lift; ++i)
        if (parts[i].reducer.lifts_texels)
            out.line("    all.part", i, " = ",
                     parts[i].carried(
                         concat(parts[i].prefix, "lift4(v.x", states.inputs[parts[i].first], ", position, step)")),
                     ';');
    out.line("    return all;\n}\nvoid ", states.name,
             "_lanes(uint texel, uvec2 position, uint step, out State lanes[4]) {\n    ", values, " v = ", states.name,
             "_values(texel);\n", lanes, "\n}");
    out.line("State ", states.name, "_texel(uint texel, uvec2 position) { return ", states.name, "_four(", states.name,
             "_values(texel), position, 1u); }");
    if (states.access != kernel::Access::columns) return;

    out.line("Values lane_of(Values rows[4], int lane) { return ", each_array([&](int input) {
                 const std::string x = concat("].x", input, "[lane]");
                 return concat(type(input), "(rows[0", x, ", rows[1", x, ", rows[2", x, ", rows[3", x, ')');
             }),
             "; }");
    out.line("Values shifted(Values a, Values b, uint first) { return ",
             each_array([](int input) { return concat("shifted(a.x", input, ", b.x", input, ", first)"); }), "; }");
}

void write_put(Writer& out, const kernel::Form& form, const std::vector<Part>& parts) {
    write_pending(out, form.outputs);
    out.line("void put(int lane, State s) {");
    int output = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const kernel::Reducer& reducer = parts[i].reducer;
        const std::string state = parts[i].opened(concat("s.part", i));
        const std::string finish = concat(parts[i].prefix, "finish");
        std::vector<std::string> scalars;
        if (!form.finishes) {
            for (const kernel::Field& field : reducer.state) scalars.push_back(field_of(state, field));
        } else if (reducer.snippet) {
            const kernel::Signature& function = *reducer.snippet->function("finish");
            const std::vector<kernel::ValueType> types = reducer.snippet->results(function);
            const std::string result = concat("part", i, "_result");
            write_call(out, finish, state, function, result);
            for (std::size_t k = 0; k < types.size(); ++k)
                for (int c = 0; c < types[k].width; ++c)
                    scalars.push_back(component(concat(result, k), c, types[k].width));
        } else {
            const int halves = static_cast<int>(reducer.results.size());
            for (int c = 0; c < halves; ++c) scalars.push_back(component(concat(finish, '(', state, ')'), c, halves));
        }
        for (const std::string& scalar : scalars) {
            out.line("    pending", output, "[lane] = ", kernel::carried(form.outputs[output], scalar), ';');
            ++output;
        }
    }
    out.line('}');
}

} // namespace

void write_states(Writer& out, const plan::Shader& shader) {
    const kernel::Form& form = *shader.form;
    std::vector<Part> parts;
    out.need("arithmetic");
    out.need("ordering");
    for (std::size_t i = 0; i < form.reducers.size(); ++i) {
        if (!form.reducers[i]->snippet) out.need("arithmetic", form.reducers[i]->input);
        if (form.reducers[i]->file == "norm") out.need("divide");
        if (form.reducers[i]->file == "p_norm") out.need("power");
        parts.push_back(write_reducer(out, *form.reducers[i], shader.functions[i]));
        if (parts[i].has_doubles()) write_words(out, parts[i]);
        if (i > 0) parts[i].first = parts[i - 1].first + parts[i - 1].reducer.arity;
    }
    out.line("struct State {");
    for (std::size_t i = 0; i < parts.size(); ++i)
        out.line("    ", parts[i].prefix, parts[i].has_doubles() ? "Words" : "State", " part", i, ';');
    out.line("};\nState combine(State a, State b) { return ",
             each_part(parts,
                       [](const Part& part, std::size_t i) {
                           return concat(part.prefix, "combine(", part.opened(concat("a.part", i)), ", ",
                                         part.opened(concat("b.part", i)), ')');
                       }),
             "; }");
    out.line("State filled(float x) { return ",
             from_fields(parts,
                         [](std::size_t, DType dtype) {
                             return detail::is_floating(dtype) ? concat(kernel::scalar_name(dtype), "(x)")
                                                               : kernel::zero_text(dtype);
                         }),
             "; }");
    for (const auto& states : form.states) write_readers(out, shader, parts, states);
    write_put(out, form, parts);
    if (!shader.compute && shader.samplers.size() > 4) out.line("#define MANY_PAGES");
}

} // namespace tx::glsl
