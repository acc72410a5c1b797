"""The `cached` decorator, which derives a result's cache key from the function and its arguments."""

from annotationlib import Format
from collections.abc import Callable, Hashable, Mapping
from functools import wraps
from inspect import Signature, ismethod, signature
from types import FunctionType, NoneType
from typing import Any, Concatenate, Protocol

from core.study.result_cache import ResultCache

_SCALAR_TYPES = frozenset({str, int, float, bool, bytes, NoneType})


class CacheOwner(Protocol):
    """The first argument of a cached function: a `Study`, or an object that is derived from one."""

    @property
    def cache(self) -> ResultCache:
        """The cache that stores the results."""

    @property
    def cache_key(self) -> Hashable:
        """Everything about this object that a cached function may read. It contains the study's key."""


def cached[Owner: CacheOwner | ResultCache, **Arguments, Result](
    function: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Result]:
    """Store the results of a module-level `function`, or of a method, in the cache of its first argument.

    The first argument is a cache, or has one. Each argument is identified by its `cache_key` if it has one,
    and otherwise by its value. The key of a `Study` covers its tables, target, columns and steps, so
    `function` must take any other part of the `Setup` as an argument. Callers share a result and must not
    mutate it. Exceptions are not cached.
    """
    if "<locals>" in function.__qualname__:
        raise TypeError(
            f"{function.__qualname__} is nested, so its key would omit the variables it captures."
        )

    @wraps(function)
    def get_or_compute(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = _build_key(function, parameters, (owner, *args), kwargs)
        return _get_cache(owner).get(key, lambda: function(owner, *args, **kwargs))

    parameters = signature(function, annotation_format=Format.STRING)
    get_or_compute.__signature__ = parameters  # type: ignore[attr-defined]
    return get_or_compute


def get_cache_key[**Arguments](
    function: Callable[Arguments, object], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Hashable:
    """Return the key of a call to a `cached` function or bound method. Equal keys mean the same work."""
    arguments = _prepend_self(function, args)
    return _build_key(function, function.__signature__, arguments, kwargs)  # type: ignore[attr-defined]


def is_cached[**Arguments](
    function: Callable[Arguments, object], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> bool:
    """Return whether a call to a `cached` function or bound method would return without computing."""
    return get_cache_key(function, *args, **kwargs) in _get_cache(_prepend_self(function, args)[0])


def derive_key(value: Any) -> Hashable:
    """Return a hashable that identifies `value`, and holds no reference to a table or a study."""
    if type(value) in _SCALAR_TYPES:
        return value
    if hasattr(value, "cache_key") and not isinstance(value, type):
        return value.cache_key
    if isinstance(value, tuple | list):
        return tuple(map(derive_key, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(derive_key, value))
    if isinstance(value, Mapping):
        return tuple((name, derive_key(item)) for name, item in value.items())
    if isinstance(value, FunctionType | type) and "<" not in value.__qualname__:
        return value.__module__, value.__qualname__
    if type(value).__hash__ in (None, object.__hash__) or ismethod(value):
        raise TypeError(f"An argument of type {type(value).__name__} needs a cache_key, or a hash by value.")
    return value


def _get_cache(owner: CacheOwner | ResultCache) -> ResultCache:
    return owner if isinstance(owner, ResultCache) else owner.cache


def _prepend_self(function: Callable[..., object], args: tuple[Any, ...]) -> tuple[Any, ...]:
    return (function.__self__, *args) if ismethod(function) else args


def _build_key(
    function: Callable[..., object], parameters: Signature, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Hashable:
    if kwargs or len(args) != len(parameters.parameters):  # an omitted default gives the same key
        call = parameters.bind(*args, **kwargs)
        call.apply_defaults()
        args = (*call.args, *sorted(call.kwargs.items()))
    return function.__module__, function.__qualname__, *map(derive_key, args)
