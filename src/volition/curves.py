"""The response curves, and what you need to write your own."""

from volition.formulas import builtin_curves as _shapes
from volition.formulas.builtin_curves import *  # noqa: F403
from volition.formulas.curve import Curve
from volition.formulas.ops import Ops
from volition.formulas.parameters import Number, parameter
from volition.model.considerations import Piecewise

__all__ = ["Curve", "Number", "Ops", "Piecewise", "parameter"]
__all__ += _shapes.__all__
