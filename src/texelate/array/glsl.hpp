// Users' own maps and reducers, written in GLSL. A CompileError gives the line in the source as it was passed here.
#pragma once

#include <texelate/array/reductions.hpp>

#include <tuple>

namespace tx {

namespace expr {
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

/// GLSL whose last function maps float, int, uint or bool values to one such value. Earlier functions are helpers.
class GlslFunction {
public:
    /// `name` stands for the source in error messages.
    explicit GlslFunction(std::string source, std::string name = "kernel");
    DType result_type() const;
    std::vector<DType> parameter_types() const;
    /// Applies it elementwise; the operands broadcast, and are converted to the parameters' types.
    AnyArray operator()(const std::vector<AnyArray>& operands) const;

private:
    std::shared_ptr<const expr::Snippet> snippet_;
};

/// GLSL that defines a reduction, which must be associative and commutative. It is either one function
///     float combine(float a, float b)
/// or a `struct State` of at most 8 scalars, with
///     State lift(float x), State combine(State a, State b) and float finish(State s).
/// lift may take an element of each of several arrays, and then `int index`, their position along the reduced axes.
/// finish may return a vector, which adds a last axis, or be void and give its results to `out` parameters.
class GlslReducer {
public:
    explicit GlslReducer(std::string source, std::string name = "reducer");
    DType result_type() const;
    /// Reduces along axes; throws if there is nothing to reduce.
    AnyArray operator()(const AnyArray& x, const ReduceOptions& options = {}) const;
    template <std::same_as<detail::AxisList> List = detail::AxisList>
    AnyArray operator()(const AnyArray& x, List axes) const {
        return (*this)(x, {detail::listed(axes)});
    }
    /// The same for arrays that broadcast together, with every result.
    std::vector<AnyArray> reduce(const std::vector<AnyArray>& arrays, const ReduceOptions& options = {}) const;
    /// Whether finish has `out` parameters.
    bool gives_tuple() const;

private:
    std::shared_ptr<const expr::Snippet> snippet_;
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
    operator()(const Ts&... xs) const {
        return Array<R>(function_({detail::operand(xs, detail::common_kind<Ts>())...}));
    }

private:
    dynamic::GlslFunction function_;
};

/// A GLSL reduction that returns an array of R, or a tuple with more; dynamic::GlslReducer describes the source.
template <Element R, Element... More> class GlslReducer {
public:
    explicit GlslReducer(std::string source, std::string name = "reducer")
        : reducer_(std::move(source), std::move(name)) {}

    auto operator()(const AnyArray& x, const ReduceOptions& options = {}) const {
        return (*this)(std::vector{x}, options);
    }
    template <std::same_as<detail::AxisList> List = detail::AxisList>
    auto operator()(const AnyArray& x, List axes) const {
        return (*this)(x, ReduceOptions{detail::listed(axes)});
    }
    /// Reduces several arrays together: reducer({keys, values}).
    auto operator()(const std::vector<AnyArray>& arrays, const ReduceOptions& options = {}) const {
        return detail::typed<R, More...>("reducer", reducer_.reduce(arrays, options));
    }

private:
    dynamic::GlslReducer reducer_;
};

} // namespace tx
