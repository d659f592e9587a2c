// What the files of the array and algorithm layers share. It is not part of the public API.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/reductions.hpp>
#include <texelate/array/tracing.hpp>
#include <texelate/core/text.hpp>
#include <texelate/plan/views.hpp>
#include <texelate/runtime/engine.hpp>

namespace tx::detail {

/// The engine that the arrays share, or null if none has one; throws a ContextError if they have different ones.
std::shared_ptr<runtime::Engine> common_engine(std::string_view operation, const std::vector<AnyArray>& arrays);

/// Returns x. If it ends a long chain of lazy work, as a loop makes, most of the chain runs now and is freed.
AnyArray paced(AnyArray x);

/// The target of an array's context. Scalars have no context, and get one that nothing they do can exceed.
const plan::Target& target_of(const AnyArray& x);

/// A node as an array of x's context.
inline AnyArray beside(const AnyArray& x, expr::NodePtr node) { return {x.engine(), std::move(node)}; }
template <Element T> Array<T> beside(const AnyArray& x, const expr::NodePtr& node, const Shape& shape) {
    return {x.engine(), expr::alias(node, shape)};
}

/// The type that the operands promote to. int32 and uint32 have none, as numpy's would be int64.
DType common_type(std::string_view operation, const std::vector<AnyArray>& operands);

/// Broadcasts the operands, converts them to the given types, and calls a GLSL function on them.
AnyArray broadcast_call(std::string_view operation, expr::Call call, DType result,
                        const std::vector<AnyArray>& operands, const std::vector<DType>& types);

/// What rounding to float32 takes from each element of an int32 or uint32 array.
Array<float> rounding_of(const AnyArray& integers);

/// Whether the type is int32 or uint32.
constexpr bool is_integer(DType dtype) { return dtype == DType::int32 || dtype == DType::uint32; }

/// The array as one row.
inline AnyArray flat(const AnyArray& x) { return dynamic::reshape(x, {x.size()}); }

/// The array with zeros added to its last axis, so that each row is whole texels.
Array<float> pad_rows(const Array<float>& x);

/// A range of the flattened array.
inline AnyArray part_of(const AnyArray& x, const Range& part) {
    return beside(x, plan::range(target_of(x), x.node(), part.first, part.count));
}

/// A range of the first axis.
template <Element T> Array<T> rows_of(const Array<T>& x, const Range& rows) {
    return slice(x, {{rows.first, rows.first + rows.count}});
}

/// Indices brought inside an axis.
AnyArray bounded(std::string_view operation, const AnyArray& given, std::int64_t length, Bounds bounds);

/// The array with one axis moved to another place.
AnyArray move_axis(const AnyArray& x, int from, int to);

/// The graph of an operator or comparator whose arguments have the given type, converted to `result`.
expr::NodePtr trace(const dynamic::Binary& function, DType arguments, DType result);

/// Whether a traced operator only applies the named binary operation to its two arguments.
bool is_call(const expr::NodePtr& traced, std::string_view name);

/// The reducer that combines values by a user's operator. Float addition gets the compensated sum, and float
/// multiplication the product that carries its own exponent.
expr::Reducer reducer_for(const dynamic::Binary& op, DType dtype);

/// Reduces x along axes, with any other arrays of its shape that the reducer takes. Where there is nothing to reduce
/// the results are `identity`, or without one it throws.
std::vector<AnyArray> reduce_axes(std::string_view operation, expr::Reducer reducer, const AnyArray& x,
                                  const ReduceOptions& options, std::optional<double> identity,
                                  const std::vector<AnyArray>& others = {});

/// The two results of a 64-bit reducer. Where they are known to be below `bound`, a high half of zeros is not stored.
Int64Array wide(const std::vector<AnyArray>& halves, std::int64_t bound = INT64_MAX);

/// The positions of the non-zero elements of one page; or, given a traced predicate, of the keys that start a run.
Array<std::int32_t> set_positions(const AnyArray& x, const expr::NodePtr& same = {});

/// Throws a LimitError if positions along so long an axis would not fit in int32.
void expect_int32_length(std::string_view operation, std::int64_t length);

} // namespace tx::detail
