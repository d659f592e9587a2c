// The errors of linear algebra. A matrix that holds NaN or an infinity is an ArgumentError.
#pragma once

#include <texelate/core/error.hpp>

namespace tx::linalg {

/// A result cannot be computed. Thrown as itself when the result is too large for its type.
struct LinAlgError : Error {
    using Error::Error;
};

/// A matrix is singular, or so nearly that its precision cannot tell.
struct SingularMatrixError : LinAlgError {
    using LinAlgError::LinAlgError;
};

/// A matrix that must be positive definite is not.
struct NotPositiveDefiniteError : LinAlgError {
    using LinAlgError::LinAlgError;
};

/// The iteration for eigenvalues or singular values did not settle.
struct ConvergenceError : LinAlgError {
    using LinAlgError::LinAlgError;
};

} // namespace tx::linalg
