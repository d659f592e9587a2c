// What the files of array/ and ops/ share. It is not part of the public API.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/tracing.hpp>
#include <texelate/compile/fold.hpp>
#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>
#include <texelate/runtime/engine.hpp>

namespace tx::detail {

/// The engine that the arrays share, or null if none has one; throws a ContextError if they have different ones.
std::shared_ptr<runtime::Engine> common_engine(std::string_view operation, const std::vector<AnyArray>& arrays);

/// Returns x. If it ends a long chain of lazy work, as a loop makes, most of the chain runs now and is freed.
AnyArray paced(AnyArray x);

/// The target of an array's context. Scalars have no context, and get one that nothing they do can exceed.
const plan::Target& target_of(const AnyArray& x);

/// A node as an array of x's context.
inline AnyArray beside(const AnyArray& x, graph::NodePtr node) { return {x.engine(), std::move(node)}; }
inline AnyArray beside(const AnyArray& x, const graph::NodePtr& node, const Shape& shape) {
    return {x.engine(), graph::alias(node, shape)};
}

/// Whether it came from dynamic::scalar().
bool is_number(const AnyArray& x);
/// Rounds a float64 or complex128 number on the host, so that a program in float32 needs no doubles.
AnyArray in_single_precision(const AnyArray& x);
/// The same for every number among the arguments, unless an array among them has doubles.
std::vector<AnyArray> in_arrays_precision(std::vector<AnyArray> arguments);

/// Broadcasts the operands, converts them to the given types, and calls a GLSL function on them.
AnyArray broadcast_call(std::string_view operation, graph::Call call, DType result,
                        const std::vector<AnyArray>& operands, const std::vector<DType>& types);

/// What rounding to float32 takes from each element of an array of integers of up to 32 bits.
Array<float> rounding_of(const AnyArray& integers);

/// The array as one row.
inline AnyArray flat(const AnyArray& x) { return dynamic::reshape(x, {x.size()}); }

/// A range of the flattened array.
inline AnyArray part_of(const AnyArray& x, const Range& part) {
    return beside(x, plan::range(target_of(x), x.node(), part.first, part.count));
}

/// A range of the first axis.
template <Element T> Array<T> rows_of(const Array<T>& x, const Range& rows) {
    return slice(x, {{rows.first, rows.first + rows.count}});
}

/// The least and the greatest index. ops/reduce defines it: this is the one call from array/ to a later layer.
std::vector<Number> index_range(const AnyArray& indices);

/// Indices of any integer type, brought inside an axis, as int32.
AnyArray bounded(std::string_view operation, const AnyArray& given, std::int64_t length, Bounds bounds);

/// The array with one axis moved to another place.
AnyArray move_axis(const AnyArray& x, int from, int to);

/// The graph of an operator or comparator whose arguments have the given type, converted to `result`.
graph::NodePtr trace(const dynamic::Binary& function, DType arguments, DType result);

/// Whether a traced operator only applies the named binary operation to its two arguments.
bool is_call(const graph::NodePtr& traced, std::string_view name);

/// Throws a LimitError if positions along so long an axis would not fit in int32.
void expect_int32_length(std::string_view operation, std::int64_t length);

} // namespace tx::detail
