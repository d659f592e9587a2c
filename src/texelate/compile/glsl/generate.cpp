// A whole shader: libraries, inputs, outputs, the kernel's body, and the shell that makes it a fragment or compute
// shader.
#include <texelate/compile/glsl/source.hpp>
#include <texelate/compile/glsl/writer.hpp>

#include <algorithm>
#include <map>

namespace tx::glsl {
namespace {

using Reader = plan::Shader::Reader;

/// Bools are stored as unsigned integers.
DType stored_type(DType dtype) { return dtype == DType::boolean ? DType::uint32 : dtype; }

/// The layout qualifier of an image, with one element in a texel or four.
std::string image_format(DType dtype, bool picture) {
    return concat(picture ? "r32" : "rgba32", dtype == DType::float32 ? "f" : dtype == DType::int32 ? "i" : "ui");
}

/// What GLSL puts before sampler2D and image2D.
std::string_view type_letter(DType dtype) { return dtype == DType::float32 ? "" : dtype == DType::int32 ? "i" : "u"; }

/// Writes the functions that read pages of one type.
void write_fetches(Writer& out, DType dtype, std::string_view sampler) {
    out.line("#define T ", kernel::scalar_name(dtype), "\n#define T4 ", kernel::texel_name(dtype), "\n#define SAMPLER ",
             sampler, "\n#paste \"engine/fetch.glsl\"\n#undef T\n#undef T4\n#undef SAMPLER");
}

void write_samplers(Writer& out, const plan::Shader& shader) {
    if (shader.reader == Reader::texture_lod) out.line("#define SAMPLE_PAGES");
    std::vector<DType> pasted;
    for (std::size_t i = 0; i < shader.samplers.size(); ++i) {
        const std::optional<DType>& page = shader.samplers[i];
        const DType dtype = stored_type(page.value_or(DType::float32));
        out.line("uniform ", type_letter(dtype), "sampler2D page", i, ';');
        if (!page) out.line("#include \"engine/host_texture.glsl\"");
        if (!page || std::find(pasted.begin(), pasted.end(), dtype) != pasted.end()) continue;
        pasted.push_back(dtype);
        write_fetches(out, dtype, concat(type_letter(dtype), "sampler2D"));
    }
}

/// The same for pages that are loaded as images. A function cannot load from an image that it is passed, so a page is
/// a place in the array of those of its format.
void write_images(Writer& out, const plan::Shader& shader) {
    out.line("#define texelFetch(page, place, level) load_page(page, place)");
    std::map<std::pair<DType, bool>, std::vector<std::size_t>> by_format;
    for (std::size_t i = 0; i < shader.samplers.size(); ++i) by_format[shader.image_format(i)].push_back(i);
    for (const auto& [kind, pages] : by_format) {
        const DType dtype = kind.first;
        const std::string format = image_format(dtype, kind.second), type = "Page_" + format;
        out.line("layout(binding = ", shader.image_unit(pages[0]), ", ", format, ") readonly uniform ",
                 type_letter(dtype), "image2D pages_", format, '[', pages.size(), "];\nstruct ", type,
                 " { int place; };");
        out.line(kernel::texel_name(dtype), " load_page(", type, " page, ivec2 at) { return imageLoad(pages_", format,
                 "[page.place], at); }");
        for (std::size_t k = 0; k < pages.size(); ++k)
            out.line("const ", type, " page", pages[k], " = ", type, '(', k, ");");
        write_fetches(out, dtype, type);
    }
}

/// Writes the function of that name, which fills a texel of the pass's output texture `i`.
void write_output(Writer& out, const plan::Shader& shader, int i, DType dtype, const std::string& name) {
    const std::string stored = kernel::texel_name(stored_type(dtype));
    const std::string head = concat("void ", name, "(uint texel, ", kernel::texel_name(dtype), " x) { ");
    if (shader.compute) {
        out.line("layout(binding = ", i, ", ", image_format(dtype, shader.form->pictures), ") writeonly uniform ",
                 type_letter(dtype), "image2D output", i, ';');
        const char* word = dtype == DType::float32 ? "floatBitsToUint(x.x)" : "uint(x.x)";
        out.line(head, "imageStore(output", i, ", output_place(texel), ", stored, "(x)); ",
                 shader.form->posts == kernel::Posts::results ? concat("post(", i, "u, ", word, "); }") : "}");
    } else {
        out.line("layout(location = ", i, ") out ", stored, " output", i, ';');
        out.line(head, "output", i, " = ", stored, "(x); }");
    }
}

void write_outputs(Writer& out, const plan::Shader& shader) {
    out.line("#include \"engine/", shader.compute ? "output.comp.glsl\"" : "output.frag.glsl\"");
    if (shader.form->posts != kernel::Posts::nothing)
        out.line("#define SLOTS ", plan::mailbox_slots, "u\n#include \"engine/post.comp.glsl\"\n#undef SLOTS");
    int texture = 0;
    for (std::size_t i = 0; i < shader.form->outputs.size(); ++i) {
        const TypeTraits& type = traits(shader.form->outputs[i]);
        if (type.planes == 1) {
            write_output(out, shader, texture++, type.plane, concat("write", i));
            continue;
        }
        out.need(type.dtype);
        std::string writes;
        for (int plane = 0; plane < type.planes; ++plane) {
            const std::string name = concat("write", i, "_plane", plane);
            write_output(out, shader, texture++, type.plane, name);
            writes += concat("    ", name, "(texel, plane_of(x, ", plane, "));\n");
        }
        out.line("void write", i, "(uint texel, ", kernel::texel_name(type.dtype), " x) {\n", writes, '}');
    }
}

} // namespace

std::string generate(const plan::Shader& shader) {
    const kernel::Form& form = *shader.form;
    Writer out;
    out.line("#include \"engine/index.glsl\"");
    if (shader.arguments > 0) out.line("uniform uvec4 arguments[", shader.arguments, "];");
    const bool images = shader.reader == Reader::image_load;
    images ? write_images(out, shader) : write_samplers(out, shader);
    write_outputs(out, shader);
    for (std::size_t i = 0; i < form.inputs.size(); ++i) {
        if (form.inputs[i].access == kernel::Access::picture) {
            out.line("#define ", form.inputs[i].name, " page", shader.elements[i].back().number);
            continue;
        }
        if (!shader.elements[i].empty()) write_function(out, form.inputs[i].name, shader.elements[i]);
        if (!shader.texels[i].empty()) write_function(out, form.inputs[i].name + '4', shader.texels[i]);
    }
    // A kernel's own traced function compares elements of its first input.
    if (form.function) {
        const DType dtype = (shader.texels[0].empty() ? shader.elements : shader.texels)[0].back().dtype;
        write_traced(out, "user", shader.functions.back(), dtype);
        if (const std::string type = kernel::carried_name(dtype); detail::has_doubles(dtype))
            out.line("bool user(", type, " a, ", type, " b) { return user(", kernel::opened(dtype, "a"), ", ",
                     kernel::opened(dtype, "b"), "); }");
    }
    if (!form.reducers.empty()) write_states(out, shader);
    if (form.body) write_kernel(out, *form.body, std::ranges::count(form.defines, "PICTURE") > 0);
    for (const std::string& define : form.defines) out.line("#define ", define);
    if (shader.watched) out.line("#define main run_pass");
    out.line("#include \"", form.file, '"');
    if (!shader.own_main) out.line("#include \"engine/", shader.compute ? "shell.comp.glsl\"" : "shell.frag.glsl\"");
    if (shader.watched) out.line("#undef main\n#include \"engine/loop_watch.glsl\"");
    return concat("#version ", shader.compute ? "430" : images ? "420" : "410", " core\n", out.text());
}

} // namespace tx::glsl
