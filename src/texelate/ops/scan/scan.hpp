// Running totals. The operator must be associative, and need not be commutative.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/tracing.hpp>

namespace tx {

namespace dynamic {
/// The inclusive scan along an axis.
AnyArray scan(const AnyArray& x, int axis, const Binary& op);
/// The exclusive scan of the flattened array, from a single value.
AnyArray exclusive_scan(const AnyArray& x, const AnyArray& init, const Binary& op);
} // namespace dynamic

/// Element i is x[0] op ... op x[i], over the flattened array.
template <Element T, class Op = decltype(plus)> Array<T> inclusive_scan(const Array<T>& x, Op op = plus) {
    return Array<T>(dynamic::scan(reshape(x, {x.size()}), 0, detail::binary<T>(op)));
}

/// Element i is init op x[0] op ... op x[i - 1], over the flattened array.
template <Element T, class Op = decltype(plus)>
Array<T> exclusive_scan(const Array<T>& x, std::type_identity_t<T> init = T(0), Op op = plus) {
    return Array<T>(dynamic::exclusive_scan(x, dynamic::scalar(init, dtype_of<T>), detail::binary<T>(op)));
}

/// numpy's cumsum along an axis; bools and small integers are summed in 32 bits.
template <Element T> auto cumsum(const Array<T>& x, int axis) {
    using Sum = detail::ElementOf<detail::sum_type(dtype_of<T>), T>;
    return Array<Sum>(dynamic::scan(x.template astype<Sum>(), axis, detail::binary<Sum>(plus)));
}

} // namespace tx
