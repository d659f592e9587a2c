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
        """The types of a kind, without float64 and complex128 if the driver's doubles do not work."""
        lacking = () if resolve(device).has_float64 else (float64, complex128)
        return {t.name: t for t in TO_CORE if t not in lacking and (kind is None or isdtype(t, kind))}
