"""YAML text or a dict -> a checked Spec. Loads no numerical library, so a typo is reported at once."""

from reportgen.spec.keys import Spec
from reportgen.spec.loading import load_spec

__all__ = ["Spec", "load_spec"]
