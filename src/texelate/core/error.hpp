// The errors that Texelate throws. Each message is one line that names the cause, unless it quotes a compiler.
#pragma once

#include <stdexcept>

namespace tx {

/// The base of every error that the library throws.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// An argument has a value that the operation cannot use.
struct ArgumentError : Error {
    using Error::Error;
};

/// Shapes do not fit together, or an axis is out of range.
struct ShapeError : ArgumentError {
    using ArgumentError::ArgumentError;
};

/// An operation is not defined for an element type.
struct TypeError : ArgumentError {
    using ArgumentError::ArgumentError;
};

/// A file is missing, malformed or cannot be written.
struct FileError : Error {
    using Error::Error;
};

/// No OpenGL context could be made, or one was used where it cannot be.
struct ContextError : Error {
    using Error::Error;
};

/// The driver reset the context; its arrays are gone, and work must start again on a new one.
struct ContextLostError : ContextError {
    using ContextError::ContextError;
};

/// GLSL did not compile; the message gives the line in the user's own source.
struct CompileError : Error {
    using Error::Error;
};

/// The work exceeds a limit of the device or of the engine.
struct LimitError : Error {
    using Error::Error;
};

/// GPU memory ran out; the context stays usable.
struct OutOfMemoryError : LimitError {
    using LimitError::LimitError;
};

/// The caller asked a long job to stop.
struct Cancelled : Error {
    using Error::Error;
};

} // namespace tx
