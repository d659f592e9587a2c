// A whole shader: libraries, inputs, outputs, the kernel's body, and the shell that makes it a fragment or compute
// shader.
#include <texelate/glsl/source.hpp>
#include <texelate/glsl/writer.hpp>

#include <algorithm>

namespace tx::glsl {
namespace {

/// Bools are stored as unsigned integers.
DType stored_type(DType dtype) { return dtype == DType::boolean ? DType::uint32 : dtype; }

/// What GLSL puts before sampler2D and image2D.
std::string_view type_letter(DType dtype) { return dtype == DType::float32 ? "" : dtype == DType::int32 ? "i" : "u"; }

void write_samplers(Writer& out, const plan::Pass& pass) {
    out.line("#include \"engine/index.glsl\"");
    if (!pass.arguments.empty()) out.line("uniform uvec4 arguments[", pass.arguments.size(), "];");
    std::vector<DType> pasted;
    for (std::size_t i = 0; i < pass.samplers.size(); ++i) {
        const expr::PagePtr& page = pass.samplers[i].page;
        const DType dtype = page ? stored_type(page->dtype) : DType::float32;
        out.line("uniform ", type_letter(dtype), "sampler2D page", i, ';');
        if (!page) out.line("#include \"engine/host_texture.glsl\"");
        if (!page || std::find(pasted.begin(), pasted.end(), dtype) != pasted.end()) continue;
        pasted.push_back(dtype);
        out.line("#define T ", expr::scalar_name(dtype), "\n#define T4 ", expr::vector_name(dtype),
                 "\n#define SAMPLER ", type_letter(dtype),
                 "sampler2D\n#paste \"engine/fetch.glsl\"\n#undef T\n#undef T4\n#undef SAMPLER");
    }
}

void write_outputs(Writer& out, const plan::Pass& pass) {
    out.line("#include \"engine/", pass.compute ? "output.comp.glsl\"" : "output.frag.glsl\"");
    for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
        const DType dtype = pass.outputs[i]->dtype;
        const std::string_view stored = expr::vector_name(stored_type(dtype));
        const std::string head = concat("void write", i, "(uint texel, ", expr::vector_name(dtype), " x) { ");
        if (pass.compute) {
            const char* format = dtype == DType::float32 ? "f" : dtype == DType::int32 ? "i" : "ui";
            out.line("layout(binding = ", i, ", rgba32", format, ") writeonly uniform ", type_letter(dtype),
                     "image2D output", i, ';');
            out.line(head, "imageStore(output", i, ", output_place(texel), ", stored, "(x)); }");
        } else {
            out.line("layout(location = ", i, ") out ", stored, " output", i, ';');
            out.line(head, "output", i, " = ", stored, "(x); }");
        }
    }
}

} // namespace

std::string generate(const plan::Pass& pass) {
    const expr::Launch& launch = *pass.launch;
    Writer out;
    write_samplers(out, pass);
    write_outputs(out, pass);
    for (std::size_t i = 0; i < launch.inputs.size(); ++i) {
        if (!pass.elements[i].empty()) write_function(out, launch.inputs[i].name, pass.elements[i]);
        if (!pass.texels[i].empty()) write_function(out, launch.inputs[i].name + '4', pass.texels[i]);
    }
    // A kernel's own traced function compares elements of its first input.
    if (launch.function)
        write_traced(out, "user", pass.functions.back(),
                     (pass.texels[0].empty() ? pass.elements : pass.texels)[0].back().dtype);
    if (!launch.reducers.empty()) write_states(out, pass);
    for (const std::string& define : launch.defines) out.line("#define ", define);
    if (pass.watched) out.line("#define main run_pass");
    out.line("#include \"", launch.shader, '"');
    if (launch.groups == 0) out.line("#include \"engine/", pass.compute ? "shell.comp.glsl\"" : "shell.frag.glsl\"");
    if (pass.watched) out.line("#undef main\n#include \"engine/loop_watch.glsl\"");
    return concat("#version ", pass.compute ? "430" : "410", " core\n", out.text());
}

} // namespace tx::glsl
