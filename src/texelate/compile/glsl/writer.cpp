// The libraries and snippets that go before a shader's own code.
#include <texelate/compile/glsl/writer.hpp>

#include <texelate/compile/glsl/source.hpp>

#include <algorithm>

namespace tx::glsl {
namespace {

std::string path_of(std::string_view file, DType dtype) {
    const char* folder = detail::is_complex(dtype) ? "complex/"
                         : dtype == DType::float64 ? "float64/"
                         : detail::is_wide(dtype)  ? "int64/"
                                                   : "";
    return concat("math/", folder, file, ".glsl");
}

} // namespace

std::string_view file_of(const graph::Call& call, DType dtype) {
    // These two need a square root, which a complex sum should not have to compile.
    return detail::is_complex(dtype) && (call.name == "abs" || call.name == "sign") ? "magnitude" : call.file;
}

void Writer::add_library(const std::string& directives) {
    if (libraries_.find(directives) == std::string::npos) libraries_ += directives;
}

void Writer::need(std::string_view file, DType dtype) {
    const std::string directive = concat("#include \"", path_of(file, dtype), "\"\n");
    if (!detail::is_complex(dtype)) return add_library(directive);
    const bool doubles = detail::has_doubles(dtype);
    add_library(concat(doubles ? "#precision float64/\n#define DOUBLES\n#define Real double\n#define Complex dvec2\n"
                               : "#precision\n#define Real float\n#define Complex vec2\n",
                       directive, "#undef Real\n#undef Complex\n#undef DOUBLES\n"));
}

void Writer::need(DType dtype) {
    if (!detail::is_wide(dtype) || std::ranges::count(wide_types_, dtype) > 0) return;
    wide_types_.push_back(dtype);
    add_library(concat("#include \"types/", dtype, ".glsl\"\n#define T ", kernel::carried_name(dtype), "\n#define T4 ",
                       kernel::texel_name(dtype), "\n#paste \"types/texels.glsl\"\n#undef T\n#undef T4\n"));
}

std::string Writer::paste(const kernel::Snippet& snippet, std::string_view prefix,
                          const std::vector<std::string>& others) {
#define TEXELATE_ROW(name, arity, rule, file) #name,
    static constexpr std::string_view names[] = {TEXELATE_OPERATIONS(TEXELATE_ROW)};
#undef TEXELATE_ROW
    for (const std::string_view name : names)
        if (snippet.words.contains(std::string("tx_").append(name))) called_.push_back(&graph::operation(name));
    for (const TypeTraits& row : type_table)
        if (snippet.words.contains(row.glsl)) need(row.dtype);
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

std::string Writer::text() {
    std::vector<DType> types = wide_types_;
    types.push_back(DType::float32);
    if (std::ranges::count(types, DType::complex128) > 0) types.push_back(DType::float64);
    for (const graph::Operation* operation : called_)
        for (const DType dtype : types)
            if (const std::string_view file = file_of({operation->name, operation->file}, dtype);
                !shader_file(path_of(file, dtype)).empty())
                need(file, dtype);
    return libraries_ + snippets_ + code_;
}

} // namespace tx::glsl
