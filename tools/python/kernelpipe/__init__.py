"""kernelpipe's models as scikit-learn estimators, and its tools that need no model."""

from ._estimators import Classifier, Regressor, load
from ._library import KernelpipeWarning, version
from ._tools import drift, suggest

__all__ = ["Classifier", "KernelpipeWarning", "Regressor", "drift", "load", "suggest"]
__version__ = version()
