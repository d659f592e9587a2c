"""scikit-learn's base classes where it is installed, and the little that stands in for them where it is not."""

import inspect
from typing import TYPE_CHECKING, Any


class _NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`."""


class _Estimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Any:
        """Changes some of the constructor's arguments."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default)]
        return f"{type(self).__name__}({', '.join(shown)})"


class _Role:
    """Stands in for a mixin that only tells scikit-learn what kind of estimator a class is."""


Estimator = _Estimator
Transformer = _Role
Classifier = _Role
Regressor = _Role
NotFittedError = _NotFittedError
ConversionWarning = UserWarning

if not TYPE_CHECKING:
    try:
        from sklearn.base import BaseEstimator as Estimator  # noqa: F401
        from sklearn.base import ClassifierMixin as Classifier  # noqa: F401
        from sklearn.base import RegressorMixin as Regressor  # noqa: F401
        from sklearn.base import TransformerMixin as Transformer  # noqa: F401
        from sklearn.exceptions import DataConversionWarning as ConversionWarning  # noqa: F401
        from sklearn.exceptions import NotFittedError  # noqa: F401
    except ImportError:
        pass
