// Products of matrices of any type.
#pragma once

#include <texelate/array/array.hpp>

namespace tx::dynamic {

/// numpy's a @ b, in the promoted type: leading axes broadcast, and a vector counts as a row on the left and a column
/// on the right. Integers wrap. Only float32 has tuned kernels.
AnyArray matrix_product(const AnyArray& a, const AnyArray& b);

} // namespace tx::dynamic
