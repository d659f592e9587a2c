#include <texelate/algorithm/reduce.hpp>

#include <texelate/array/internal.hpp>

namespace tx::dynamic {

AnyArray reduce(const AnyArray& x, const AnyArray& init, const Binary& op) {
    AnyArray start(detail::common_engine("reduce", {x, init}), init.node());
    expr::Reducer reducer = detail::reducer_for(op, init.dtype());
    if (x.size() == 0) return start;
    const AnyArray total = detail::reduce_axes("reduce", std::move(reducer), astype(x, init.dtype()), {}, {})[0];
    return astype(op(start, total), init.dtype());
}

bool is_addition(const Binary& op, DType dtype) { return !detail::reducer_for(op, dtype).function; }

} // namespace tx::dynamic
