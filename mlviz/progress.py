"""How a long run tells whoever is waiting how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]
_listener: ContextVar[Listener] = ContextVar("listener", default=lambda _: None)
listener = _listener.get


def report(share_done: float) -> None:
    """Call often from a long loop. The listener may raise, to abandon a run that nobody wants now."""
    listener()(share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
