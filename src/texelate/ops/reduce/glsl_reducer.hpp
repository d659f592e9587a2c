// Users' own reductions, written in GLSL.
#pragma once

#include <texelate/array/glsl_function.hpp>
#include <texelate/ops/reduce/reductions.hpp>

namespace tx {

namespace dynamic {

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
    std::shared_ptr<const kernel::Snippet> snippet_;
};

} // namespace dynamic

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
