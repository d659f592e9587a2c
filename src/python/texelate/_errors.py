"""The errors that Texelate raises. Each also derives from the built-in error that numpy would raise in its place."""

import numpy as np

__all__ = [
    "ArgumentError", "CompileError", "ContextError", "ContextLostError", "DTypeError", "Error", "FileError",
    "IndexingError", "LimitError", "OutOfMemoryError", "ShapeError",
]  # fmt: skip


class Error(Exception):
    """The base of every error of Texelate's own."""


class ArgumentError(Error, ValueError):
    """An argument has a value that the operation cannot use."""


class ShapeError(ArgumentError):
    """Shapes do not fit together, or an axis is out of range."""


class DTypeError(ArgumentError, TypeError):
    """An operation is not defined for an element type."""


class IndexingError(ArgumentError, IndexError):
    """An index is out of range, or of a kind that arrays do not take."""


class FileError(Error, OSError):
    """A file is missing, malformed or cannot be written."""


class ContextError(Error, RuntimeError):
    """No OpenGL context could be made, or one was used where it cannot be."""


class ContextLostError(ContextError):
    """The driver reset the context, and its arrays are gone."""


class CompileError(Error):
    """GLSL did not compile; the message gives the line in your source."""


class LimitError(Error):
    """The work exceeds a limit of the device or of the engine."""


class OutOfMemoryError(LimitError, MemoryError):
    """GPU memory ran out; the context stays usable."""


class LinAlgError(Error, np.linalg.LinAlgError):
    """A result of linear algebra cannot be computed."""


class SingularMatrixError(LinAlgError):
    """A matrix is singular, or so nearly that float32 cannot tell."""


class NotPositiveDefiniteError(LinAlgError):
    """A matrix that must be positive definite is not."""


class ConvergenceError(LinAlgError):
    """An iteration did not settle."""
