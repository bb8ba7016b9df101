"""How pictures and scenes show themselves in a notebook, without depending on its host."""

from collections.abc import Callable
from typing import Any

_formatter: Callable[[Any], Any]


def install_formatter(formatter: Callable[[Any], Any]) -> None:
    """`import vivant` installs the notebook's."""
    global _formatter
    _formatter = formatter


def mimebundle(value: object) -> Any:
    """What `_repr_mimebundle_` returns for a picture or a scene."""
    return _formatter(value)
