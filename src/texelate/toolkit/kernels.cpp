#include <texelate/toolkit/kernels.hpp>

#include <texelate/core/text.hpp>
#include <texelate/toolkit/notation.hpp>

#include <bit>
#include <map>
#include <mutex>

namespace tx::toolkit {

std::string typed_source(DType dtype, std::string_view folder, const std::vector<std::string_view>& names) {
    std::string source(library_file(concat("toolkit/", part_type(dtype), ".glsl")));
    for (const std::string_view name : names) source += library_file(concat(folder, '/', name, ".glsl"));
    const auto spell = [&](std::string_view word, std::string_view meaning) {
        for (auto place = source.find(word); place != std::string::npos; place = source.find(word, place))
            source.replace(place, word.size(), meaning);
    };
    spell("Strip", is_complex(dtype) ? "Scalar" : dtype == DType::float64 ? "dvec4" : "vec4");
    spell("_strip", is_complex(dtype) ? "" : "_vec4");
    spell("Scalar", traits(dtype).glsl);
    spell("Real", traits(part_type(dtype)).glsl);
    return source;
}

const dynamic::Kernel& kernel_for(DType dtype, const Source& source) {
    static std::mutex mutex;
    static std::map<std::string, dynamic::Kernel> kernels;
    const auto work = static_cast<std::int64_t>(std::bit_ceil(std::clamp<std::uint64_t>(source.work, 1, 1 << 30)));
    const std::string name = concat(source.folder, '/', tx::detail::joined(source.files, "+"));
    std::string macros;
    for (const std::string& define : source.defines) macros += concat("#define ", define, '\n');
    const std::string key = concat(name, ' ', dtype, ' ', work, macros);
    const std::lock_guard lock(mutex);
    if (const auto found = kernels.find(key); found != kernels.end()) return found->second;
    const std::string text = macros + typed_source(dtype, source.folder, source.files);
    return kernels.try_emplace(key, text, KernelOptions{.name = name, .work = work}).first->second;
}

} // namespace tx::toolkit
