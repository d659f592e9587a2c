"""What the namespace says about itself."""

from .._context import Context, default_context, resolve
from .._dtypes import TO_CORE, NumpyType, complex128, float64, int64
from .._type_info import Kind, isdtype


class __array_namespace_info__:
    """The namespace's abilities, devices and types. A device is a `texelate.Context`."""

    def capabilities(self) -> dict[str, bool | None]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": None}

    def default_device(self) -> Context:
        return default_context()

    def devices(self) -> tuple[Context, ...]:
        """The default context alone, since any number of others can be made."""
        return (default_context(),)

    def default_dtypes(self, *, device: Context | None = None) -> dict[str, NumpyType]:
        resolve(device)
        return {"real floating": float64, "complex floating": complex128, "integral": int64, "indexing": int64}

    def dtypes(self, *, device: Context | None = None, kind: Kind | None = None) -> dict[str, NumpyType]:
        resolve(device)
        return {dtype.name: dtype for dtype in TO_CORE if kind is None or isdtype(dtype, kind)}
