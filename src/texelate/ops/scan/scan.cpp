#include <texelate/ops/scan/scan.hpp>

#include <texelate/ops/reduce/internal.hpp>
#include <texelate/ops/scan/passes.hpp>

namespace tx::dynamic {

AnyArray scan(const AnyArray& x, int axis, const Binary& op) {
    axis = resolve_axis("scan", axis, x.rank());
    kernel::Reducer reducer = detail::reducer_for(op, x.dtype());
    if (reducer.file == "sum") reducer = reducers::running_sum();
    if (x.size() == 0) return x;
    const AnyArray rows = detail::move_axis(x, axis, x.rank() - 1);
    const graph::NodePtr scanned = plan::scan(detail::target_of(x), reducer, rows.node(), x.shape()[axis]);
    return detail::move_axis(detail::beside(x, graph::alias(scanned, rows.shape())), x.rank() - 1, axis);
}

AnyArray exclusive_scan(const AnyArray& x, const AnyArray& init, const Binary& op) {
    AnyArray row = detail::flat(x);
    if (x.size() == 0) return row;
    return scan(concatenate({reshape(astype(init, x.dtype()), {1}), slice(row, {{.stop = -1}})}), 0, op);
}

} // namespace tx::dynamic
