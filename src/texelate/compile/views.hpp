// Views, ranges and concatenation. A shader may index freely only into one page, so a view of a longer array becomes
// passes that gather from one source page at a time. Every other paged algorithm is built on these functions.
#pragma once

#include <texelate/compile/target.hpp>

#include <functional>

namespace tx::plan {

/// A view of x with the given shape. `indices`, if given, has that shape too, and holds valid int32 indices.
NodePtr view(const Target& target, const NodePtr& x, graph::View how, const Shape& shape, const NodePtr& indices = {});

/// Page `number` of x, as a 1-D array. This costs nothing.
NodePtr page_of(const Target& target, const NodePtr& x, std::int64_t number);

/// All the pages of x.
Nodes pages_of(const Target& target, const NodePtr& x);

/// Calls a function on as many whole rows of x as fit a page, or on one longer row at a time, and joins its results.
Nodes by_rows(const Target& target, const NodePtr& x, std::int64_t length,
              const std::function<Nodes(const NodePtr&)>& function);

/// `count` elements from flat position `first`, as a 1-D array.
NodePtr range(const Target& target, const NodePtr& x, std::int64_t first, std::int64_t count);

/// The block of a matrix with `width` columns that covers the given rows and columns, as a 1-D array.
NodePtr block(const Target& target, const NodePtr& x, std::int64_t width, const Range& rows, const Range& columns);

/// Non-empty matrices of `rows` rows each, side by side, as a 1-D array. With one row, that is end to end.
NodePtr join(const Target& target, const Nodes& parts, std::int64_t rows = 1);

/// join() for each position of lists that hold the same number of arrays.
Nodes join_each(const Target& target, const std::vector<Nodes>& lists, std::int64_t rows = 1);

/// Consecutive ranges of at most `most` that cover 0 to length - 1.
std::vector<Range> tiles(std::int64_t length, std::int64_t most);

/// The coordinates, along the view's axes, of a flat position in the view.
std::vector<std::int64_t> coordinates(const graph::View& view, std::int64_t position);

/// Whether a pass over so many elements is worth a program that is longer, or that serves fewer shapes.
inline bool is_large(const Target& target, std::int64_t elements) { return elements >= target.limits.large_work >> 12; }

/// Shaders index with 32 bits, so no axis but the outermost can be stepped along if it is longer than this.
inline constexpr std::int64_t longest_inner_axis = std::int64_t{1} << 30;

/// An axis as shaders/engine/index.glsl takes it: a length from 1 to 2^31, the multiplier and the shift that divide by
/// it, and a word for the shader's own use.
Argument axis_words(std::int64_t length, std::int64_t last_word = 0);

/// The same for an axis of a view, in a page that starts at `origin` along it.
Argument view_axis(const graph::View::Axis& axis, std::int64_t origin);

} // namespace tx::plan
