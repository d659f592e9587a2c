// What explain() prints.
#include <texelate/compile/glsl/source.hpp>
#include <texelate/compile/glsl/writer.hpp>

#include <algorithm>

namespace tx::glsl {
namespace {

/// The place of an item in a list, to which it is added if it is new.
template <class T> std::size_t numbered(std::vector<T>& list, const T& item) {
    const std::size_t place = std::ranges::find(list, item) - list.begin();
    if (place == list.size()) list.push_back(item);
    return place;
}

std::string size_of(const kernel::Page& page) {
    return concat(page.elements, ' ', page.dtype, " (", page.width, 'x', page.rows, " texels)");
}

std::string table_entry(const plan::Pass& pass, std::size_t program) {
    const kernel::Form& form = *pass.launch;
    std::string text(form.name());
    for (const auto& reducer : form.reducers)
        text += concat(" [", reducer->snippet ? reducer->snippet->name : reducer->file, ']');
    text += concat(", ", pass.shader->compute ? "compute" : "fragment", " program ", program + 1, "\n    reads ");
    for (const plan::Sampler& sampler : pass.samplers)
        text += concat(sampler.page ? size_of(*sampler.page) : "a host texture", ", ");
    text += pass.samplers.empty() ? "nothing, writes" : "writes";
    for (const kernel::PagePtr& page : pass.outputs)
        text += concat(page == pass.outputs[0] ? " " : ", ", size_of(*page));
    return text + '\n';
}

/// Sources that people wrote, by name.
using Sources = std::vector<std::pair<std::string, std::string_view>>;

/// The expressions that are fused into a shader. The sources that it is made from are added to the list.
std::string own_part(const plan::Shader& shader, Sources& sources) {
    const auto add_snippet = [&](const kernel::Snippet& snippet) {
        numbered(sources, {snippet.name, snippet.written});
    };
    const auto add_file = [&](const std::string& path) { numbered(sources, {"shaders/" + path, shader_file(path)}); };
    const kernel::Form& form = *shader.form;
    form.body ? add_snippet(*form.body->snippet) : add_file(std::string(form.file));
    for (const auto& reducer : form.reducers)
        reducer->snippet ? add_snippet(*reducer->snippet) : add_file(concat("reduce/", reducer->file, ".glsl"));
    Writer out;
    for (std::size_t i = 0; i < form.inputs.size(); ++i) {
        const bool texels = !shader.texels[i].empty();
        const plan::Program& program = (texels ? shader.texels : shader.elements)[i];
        if (program.size() > 2) write_function(out, form.inputs[i].name + (texels ? "4" : ""), program);
    }
    for (const auto* programs : {&shader.functions, &shader.elements, &shader.texels})
        for (const plan::Program& program : *programs)
            for (const plan::Instruction& line : program)
                if (line.call.snippet) add_snippet(*line.call.snippet);
    return out.code();
}

} // namespace

std::string describe(const plan::Plan& plan, bool whole) {
    std::string table;
    std::vector<kernel::Shared<plan::Shader>> shaders;
    int count = 0;
    for (const plan::Step& step : plan.steps)
        for (const plan::Pass& pass : step.passes)
            table += concat("pass ", ++count, ": ", table_entry(pass, numbered(shaders, pass.shader)));
    std::string text = concat(count, count == 1 ? " pass\n" : " passes\n", table);
    Sources sources;
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        const std::string code = whole ? Source(generate(*shaders[i])).text() : own_part(*shaders[i], sources);
        if (!code.empty()) text += concat("\n// ---- ", whole ? "" : "fused into ", "program ", i + 1, " ----\n", code);
    }
    for (const auto& [name, source] : sources)
        text += concat("\n// ---- ", name, " ----\n", source, source.ends_with('\n') ? "" : "\n");
    return text;
}

} // namespace tx::glsl
