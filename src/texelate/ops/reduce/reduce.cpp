#include <texelate/ops/reduce/reduce.hpp>

#include <texelate/ops/reduce/internal.hpp>

namespace tx::dynamic {

AnyArray reduce(const AnyArray& x, const AnyArray& init, const Binary& op) {
    AnyArray start(detail::common_engine("reduce", {x, init}), init.node());
    kernel::Reducer reducer = detail::reducer_for(op, init.dtype());
    if (x.size() == 0) return start;
    // The product of the elements alone may be out of range where that with the initial value is not.
    if (reducer.file.ends_with("product"))
        return prod(concatenate({reshape(start, {1}), detail::flat(astype(x, init.dtype()))}));
    const AnyArray total = detail::reduce_axes("reduce", std::move(reducer), astype(x, init.dtype()), {}, {})[0];
    return astype(op(start, total), init.dtype());
}

bool is_addition(const Binary& op, DType dtype) {
    return detail::is_call(detail::trace(op, dtype, dtype), "add") && dtype != DType::boolean;
}

bool is_multiplication(const Binary& op, DType dtype) {
    return detail::is_call(detail::trace(op, dtype, dtype), "multiply");
}

} // namespace tx::dynamic
