// Jacobi's method, which eigh and svd share: plane rotations that drive a symmetric matrix to a diagonal one.
// Each round pairs off all the rows and turns every pair at once. Not part of the public API.
#pragma once

#include <texelate/linalg/common.hpp>

namespace tx::linalg::detail {

/// One round's rotations.
class Rotations {
public:
    /// `diagonal` is that of the symmetric matrix, and coupling[i] is its element (i, partner[i]).
    Rotations(const Ints& partner, const Floats& diagonal, const Floats& coupling);
    /// The matrix with its rows (axis 0) or columns (axis 1) turned.
    Floats operator()(const Floats& a, int axis = 0) const;

private:
    Ints partner_;
    Floats sine_;
    Floats half_tangent_;
};

/// Calls `round` with each row's partner until `symmetric`, whose elements must be near 1 or less, returns a diagonal
/// matrix. That takes one look from the host for each sweep over all the pairs.
void sweep_until_diagonal(std::string_view operation, const std::function<Floats()>& symmetric,
                          const std::function<void(const Ints&)>& round);

} // namespace tx::linalg::detail
