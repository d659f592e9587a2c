// Users' own maps, written in GLSL. A CompileError gives the line in the source as it was passed here.
#pragma once

#include <texelate/array/elementwise.hpp>

#include <tuple>

namespace tx {

namespace kernel {
struct Snippet;
}

namespace detail {

/// Throws a TypeError unless there are so many results.
void expect_results(std::string_view name, const std::vector<AnyArray>& results, std::size_t count);

/// The results of users' GLSL with their types: one array, or a tuple of several.
template <Element... Rs> auto typed(std::string_view name, const std::vector<AnyArray>& results) {
    expect_results(name, results, sizeof...(Rs));
    auto next = results.begin();
    std::tuple<Array<Rs>...> arrays{Array<Rs>(*next++)...};
    if constexpr (sizeof...(Rs) == 1) {
        return std::get<0>(arrays);
    } else {
        return arrays;
    }
}

} // namespace detail

namespace dynamic {

/// GLSL whose last function maps scalars to one scalar. Earlier functions are helpers.
class GlslFunction {
public:
    /// `name` stands for the source in error messages.
    explicit GlslFunction(std::string source, std::string name = "kernel");
    DType result_type() const;
    std::vector<DType> parameter_types() const;
    /// Applies it elementwise; the operands broadcast, and are converted to the parameters' types.
    AnyArray operator()(const std::vector<AnyArray>& operands) const;

private:
    friend class GlslReducer;
    explicit GlslFunction(std::shared_ptr<const kernel::Snippet> snippet) : snippet_(std::move(snippet)) {}

    std::shared_ptr<const kernel::Snippet> snippet_;
};

} // namespace dynamic

/// A GLSL map that returns R. It can stand wherever a traced lambda can.
///     tx::GlslFunction<float> wave("float wave(float x, float t) { return sin(x - t); }");
template <Element R> class GlslFunction {
public:
    explicit GlslFunction(std::string source, std::string name = "kernel")
        : function_(std::move(source), std::move(name)) {}

    template <class... Ts>
    requires detail::Operands<Ts...> Array<R>
    operator()(const Ts&... xs) const { return Array<R>(function_({detail::argument(xs)...})); }

private:
    dynamic::GlslFunction function_;
};

} // namespace tx
