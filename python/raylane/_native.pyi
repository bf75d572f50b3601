"""The public C API, one to one, without its prefixes. python/native/native.h says how it is bound."""

from typing import Any

def __getattr__(name: str) -> Any: ...
