#include <texelate/ops/scatter/group.hpp>

#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx {
namespace {

Array<std::int32_t> lengths_between(const Array<std::int32_t>& offsets) {
    return slice(offsets, {{.start = 1}}) - slice(offsets, {{.stop = -1}});
}

} // namespace

AnyArray dynamic::segment_sum(const AnyArray& values, const Array<std::int32_t>& offsets,
                              std::optional<std::int64_t> longest) {
    detail::common_engine("segment_sum", {values, offsets});
    if (values.rank() == 0 || offsets.rank() != 1 || offsets.size() == 0)
        throw ShapeError(concat("segment_sum: needs shapes (rows, ...) and (segments + 1,), not ", values.shape(),
                                " and ", offsets.shape()));
    if (values.dtype() == DType::boolean) throw TypeError("segment_sum: is not defined for bool");
    detail::expect_int32_length("segment_sum", values.shape()[0]);
    return detail::reduce_segments(reducers::sum(values.dtype()), values, offsets, longest.value_or(values.shape()[0]));
}

AnyArray dynamic::scatter_add(const AnyArray& x, const AnyArray& indices, const AnyArray& values, Bounds bounds) {
    constexpr std::string_view name = "scatter_add";
    const auto engine = detail::common_engine(name, {x, indices, values});
    if (x.rank() == 0) throw ShapeError("scatter_add: the array has no axes");
    if (x.dtype() == DType::boolean || promote(x.dtype(), values.dtype()) != x.dtype())
        throw TypeError(concat(name, ": cannot add ", values.dtype(), " to an array of ", x.dtype()));
    std::vector<std::int64_t> lengths = indices.shape().lengths();
    lengths.insert(lengths.end(), x.shape().begin() + 1, x.shape().end());
    if (broadcast_shapes(name, values.shape(), lengths) != lengths)
        throw ShapeError(concat(name, ": values of shape ", values.shape(), " do not fit shape ", Shape(lengths)));
    detail::expect_int32_length(name, x.shape()[0]);
    const Array<std::int32_t> rows(detail::bounded(name, detail::flat(indices), x.shape()[0], bounds));
    if (rows.size() == 0 || x.size() == 0) return x;
    // A fragment cannot scatter, so the values are sorted by row, and each row gathers its own.
    const Groups groups(rows, x.shape()[0]);
    const AnyArray spread = broadcast_to(astype({engine, values.node()}, x.dtype()), lengths);
    return apply("add", {x, groups.sum_any(reshape(spread, x.shape().with(0, rows.size())))});
}

Groups::Groups(const Array<std::int32_t>& labels, Index count) {
    if (labels.rank() != 1 || count.value < 0)
        throw ShapeError(
            concat("Groups: needs 1-D labels and a count of at least 0, not ", labels.shape(), " and ", count.value));
    const auto sorted = dynamic::sort(labels);
    order_ = sorted.indices;
    offsets_ = dynamic::searchsorted(sorted.values, arange(labels.context(), count.value + 1), false);
}

Array<std::int32_t> Groups::sizes() const { return lengths_between(offsets_); }

AnyArray Groups::sum_any(const AnyArray& values) const {
    if (values.rank() == 0 || values.shape()[0] != order_.size())
        throw ShapeError(concat("Groups::sum: shape ", values.shape(), " does not have ", order_.size(), " rows"));
    const AnyArray sorted = dynamic::take(values, order_, {0, Bounds::clip});
    const std::int64_t groups = offsets_.size() - 1;
    if (values.size() < 1 << 20 || order_.size() > 64 * groups) return dynamic::segment_sum(sorted, offsets_, {});
    // Of short groups segment_sum would read most rows twice, in its blocks of 16 and again at the groups' ends. So the
    // rows are first summed in pieces, cut wherever a block or a group ends.
    const Array<std::int32_t> first_pieces = ((offsets_ >> 4) + arange(values.context(), groups + 1)).evaluate();
    const Array<std::int32_t> piece = arange(values.context(), order_.size() / 16 + groups + 1);
    const Array<std::int32_t> group = searchsorted(first_pieces, piece, true) - 1;
    const Array<std::int32_t> starts = maximum(take(offsets_, group, {.bounds = Bounds::clip}), (piece - group) * 16);
    return dynamic::segment_sum(dynamic::segment_sum(sorted, starts, 16), first_pieces, {});
}

} // namespace tx
