"""kernelpipe's models as scikit-learn estimators."""

from ._estimators import Classifier, Regressor, load
from ._library import KernelpipeWarning, version

__all__ = ["Classifier", "KernelpipeWarning", "Regressor", "load"]
__version__ = version()
