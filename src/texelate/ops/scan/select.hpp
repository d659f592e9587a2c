// Picking the elements that pass a test. These wait for the GPU, since the result's length depends on the data.
#pragma once

#include <texelate/array/tracing.hpp>

namespace tx {

namespace dynamic {
/// The elements of x, flattened, where the mask is non-zero.
AnyArray compress(const AnyArray& x, const AnyArray& mask);
} // namespace dynamic

/// The flat positions of the non-zero elements.
Array<std::int32_t> flatnonzero(const AnyArray& x);

/// The elements that satisfy the predicate, in their order.
template <Element T, class Predicate> Array<T> copy_if(const Array<T>& x, Predicate keep) {
    return Array<T>(dynamic::compress(x, transform(x, keep)));
}

/// The elements whose counterparts in `stencil` satisfy the predicate.
template <Element T, Element S, class Predicate>
Array<T> copy_if(const Array<T>& x, const Array<S>& stencil, Predicate keep) {
    return Array<T>(dynamic::compress(x, transform(stencil, keep)));
}

} // namespace tx
