#include <texelate/array/glsl.hpp>

#include <texelate/array/internal.hpp>

namespace tx::dynamic {
namespace {

std::shared_ptr<const expr::Snippet> read_snippet(std::string source, std::string name) {
    return std::make_shared<const expr::Snippet>(std::move(source), std::move(name));
}

/// A snippet's last function, applied elementwise.
AnyArray call_snippet(const std::shared_ptr<const expr::Snippet>& snippet, const std::vector<AnyArray>& operands) {
    const expr::Signature& function = snippet->functions.back();
    if (operands.size() != function.parameters.size())
        throw ArgumentError(
            concat(function.name, ": takes ", function.parameters.size(), " arguments, not ", operands.size()));
    std::vector<DType> types;
    for (const std::string& type : function.parameters) types.push_back(snippet->scalar_type(type, function.line));
    return detail::broadcast_call(function.name, {{}, {}, snippet},
                                  snippet->scalar_type(function.result, function.line), operands, types);
}

} // namespace

GlslFunction::GlslFunction(std::string source, std::string name)
    : snippet_(read_snippet(std::move(source), std::move(name))) {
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
    return call_snippet(snippet_, operands);
}

GlslReducer::GlslReducer(std::string source, std::string name)
    : snippet_(read_snippet(std::move(source), std::move(name))) {
    result_type();
}

DType GlslReducer::result_type() const {
    if (!snippet_->state.empty()) return expr::reducers::from_snippet(snippet_).results[0];
    const expr::Signature& function = snippet_->functions.back();
    if (function.parameters != std::vector{function.result, function.result})
        snippet_->fail(function.line,
                       "without a struct State, the last function must be like float combine(float a, float b)");
    return snippet_->scalar_type(function.result, function.line);
}

AnyArray GlslReducer::operator()(const AnyArray& x, const ReduceOptions& options) const {
    if (options.skip_nan)
        throw ArgumentError(concat(snippet_->name, ": a GLSL reducer must handle NaN itself; skip_nan is not for it"));
    const Binary combine = [&](const AnyArray& a, const AnyArray& b) { return call_snippet(snippet_, {a, b}); };
    expr::Reducer reducer =
        snippet_->state.empty() ? detail::reducer_for(combine, result_type()) : expr::reducers::from_snippet(snippet_);
    const AnyArray input = astype(x, reducer.input);
    return detail::reduce_axes(snippet_->name, std::move(reducer), input, options, std::nullopt)[0];
}

} // namespace tx::dynamic
