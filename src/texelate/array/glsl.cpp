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
    if (!function.outs.empty()) snippet->fail(function.line, "a map cannot have out parameters; a Kernel can");
    if (operands.size() != function.parameters.size())
        throw ArgumentError(
            concat(function.name, ": takes ", function.parameters.size(), " arguments, not ", operands.size()));
    std::vector<DType> types;
    for (const std::string& type : function.parameters) types.push_back(snippet->scalar_type(type, function.line));
    return detail::broadcast_call(function.name, {{}, {}, {snippet}},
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
    if (function.parameters != std::vector{function.result, function.result} || !function.outs.empty())
        snippet_->fail(function.line,
                       "without a struct State, the last function must be like float combine(float a, float b)");
    return snippet_->scalar_type(function.result, function.line);
}

bool GlslReducer::gives_tuple() const {
    return !snippet_->state.empty() && !snippet_->function("finish")->outs.empty();
}

AnyArray GlslReducer::operator()(const AnyArray& x, const ReduceOptions& options) const {
    const std::vector<AnyArray> results = reduce({x}, options);
    detail::expect_results(snippet_->name, results, 1);
    return results[0];
}

std::vector<AnyArray> GlslReducer::reduce(const std::vector<AnyArray>& arrays, const ReduceOptions& options) const {
    const std::string& name = snippet_->name;
    if (options.skip_nan)
        throw ArgumentError(concat(name, ": a GLSL reducer must handle NaN itself; skip_nan is not for it"));
    const Binary combine = [&](const AnyArray& a, const AnyArray& b) { return call_snippet(snippet_, {a, b}); };
    const bool plain = snippet_->state.empty();
    expr::Reducer reducer =
        plain ? detail::reducer_for(combine, result_type()) : expr::reducers::from_snippet(snippet_);
    if (std::ssize(arrays) != reducer.arity)
        throw ArgumentError(concat(name, ": takes ", reducer.arity, reducer.arity == 1 ? " array" : " arrays", ", not ",
                                   arrays.size(), "; the index goes to a last parameter `int index` of lift"));
    if (plain) return detail::reduce_axes(name, reducer, astype(arrays[0], reducer.input), options, std::nullopt);

    const auto engine = detail::common_engine(name, arrays);
    Shape shape;
    for (const AnyArray& x : arrays) shape = broadcast_shapes(name, shape, x.shape());
    const expr::Signature& lift = *snippet_->function("lift");
    std::vector<AnyArray> inputs;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const DType dtype = snippet_->scalar_type(lift.parameters[i], lift.line);
        inputs.push_back(broadcast_to(astype({engine, arrays[i].node()}, dtype), shape));
    }
    const std::vector<AnyArray> scalars =
        detail::reduce_axes(name, std::move(reducer), inputs[0], options, {}, {inputs.begin() + 1, inputs.end()});
    std::vector<AnyArray> results;
    auto next = scalars.begin();
    for (const expr::ValueType& type : snippet_->results(*snippet_->function("finish"))) {
        results.push_back(type.width == 1 ? *next : stack({next, next + type.width}, -1));
        next += type.width;
    }
    return results;
}

} // namespace tx::dynamic

void tx::detail::expect_results(std::string_view name, const std::vector<AnyArray>& results, std::size_t count) {
    if (results.size() != count)
        throw TypeError(concat(name, ": gives ", results.size(), results.size() == 1 ? " result" : " results",
                               ", but was declared with ", count));
}
