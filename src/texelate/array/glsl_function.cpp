#include <texelate/array/glsl_function.hpp>

#include <texelate/array/internal.hpp>

namespace tx::dynamic {

GlslFunction::GlslFunction(std::string source, std::string name)
    : snippet_(std::make_shared<const kernel::Snippet>(std::move(source), std::move(name))) {
    result_type();
    if (parameter_types().empty())
        snippet_->fail(snippet_->functions.back().line, "the last function needs a parameter");
}

DType GlslFunction::result_type() const {
    return snippet_->scalar_type(snippet_->functions.back().result, snippet_->functions.back().line);
}

std::vector<DType> GlslFunction::parameter_types() const {
    std::vector<DType> types;
    for (const std::string& type : snippet_->functions.back().parameters)
        types.push_back(snippet_->scalar_type(type, snippet_->functions.back().line));
    return types;
}

AnyArray GlslFunction::operator()(const std::vector<AnyArray>& operands) const {
    const kernel::Signature& function = snippet_->functions.back();
    if (!function.outs.empty()) snippet_->fail(function.line, "a map cannot have out parameters; a Kernel can");
    if (operands.size() != function.parameters.size())
        throw ArgumentError(
            concat(function.name, ": takes ", function.parameters.size(), " arguments, not ", operands.size()));
    const std::vector<DType> types = parameter_types();
    std::vector<AnyArray> given = operands;
    for (std::size_t i = 0; i < given.size(); ++i)
        if (!detail::is_wide(types[i]) || types[i] == DType::complex64)
            given[i] = detail::in_single_precision(given[i]);
    return detail::broadcast_call(function.name, {{}, {}, {snippet_}}, result_type(), given, types);
}

} // namespace tx::dynamic

void tx::detail::expect_results(std::string_view name, const std::vector<AnyArray>& results, std::size_t count) {
    if (results.size() != count)
        throw TypeError(concat(name, ": gives ", results.size(), results.size() == 1 ? " result" : " results",
                               ", but was declared with ", count));
}
