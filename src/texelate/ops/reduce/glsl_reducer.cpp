#include <texelate/ops/reduce/glsl_reducer.hpp>

#include <texelate/ops/reduce/internal.hpp>

namespace tx::dynamic {

GlslReducer::GlslReducer(std::string source, std::string name)
    : snippet_(std::make_shared<const kernel::Snippet>(std::move(source), std::move(name))) {
    result_type();
}

DType GlslReducer::result_type() const {
    if (!snippet_->state.empty()) return reducers::from_snippet(snippet_).results[0];
    const kernel::Signature& function = snippet_->functions.back();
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
    const Binary combine = [&](const AnyArray& a, const AnyArray& b) { return GlslFunction(snippet_)({a, b}); };
    const bool plain = snippet_->state.empty();
    kernel::Reducer reducer = plain ? detail::reducer_for(combine, result_type()) : reducers::from_snippet(snippet_);
    if (std::ssize(arrays) != reducer.arity)
        throw ArgumentError(concat(name, ": takes ", reducer.arity, reducer.arity == 1 ? " array" : " arrays", ", not ",
                                   arrays.size(), "; the index goes to a last parameter `int index` of lift"));
    if (plain) return detail::reduce_axes(name, reducer, astype(arrays[0], reducer.input), options, std::nullopt);

    const auto engine = detail::common_engine(name, arrays);
    Shape shape;
    for (const AnyArray& x : arrays) shape = broadcast_shapes(name, shape, x.shape());
    const kernel::Signature& lift = *snippet_->function("lift");
    std::vector<AnyArray> inputs;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        const DType dtype = snippet_->scalar_type(lift.parameters[i], lift.line);
        inputs.push_back(broadcast_to(astype({engine, arrays[i].node()}, dtype), shape));
    }
    const std::vector<AnyArray> scalars =
        detail::reduce_axes(name, std::move(reducer), inputs[0], options, {}, {inputs.begin() + 1, inputs.end()});
    std::vector<AnyArray> results;
    auto next = scalars.begin();
    for (const kernel::ValueType& type : snippet_->results(*snippet_->function("finish"))) {
        results.push_back(type.width == 1 ? *next : stack({next, next + type.width}, -1));
        next += type.width;
    }
    return results;
}

} // namespace tx::dynamic
