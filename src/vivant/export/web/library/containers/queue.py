"""`queue`. A page has one thread, so a call that would wait could only wait for ever."""

import heapq
import queue
from collections import deque
from typing import Any

from vivant.export.web.library import js

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue"]


class Empty(Exception):
    pass


class Full(Exception):
    pass


class Queue:
    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self.queue: Any = self._container()

    def _container(self) -> Any:
        return deque()

    def _put(self, item: object) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return not self.queue

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        if self.full():
            raise Full
        self._put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        if self.empty():
            raise Empty
        return self._get()

    def put_nowait(self, item: object) -> None:
        self.put(item)

    def get_nowait(self) -> Any:
        return self.get()


class LifoQueue(Queue):
    def _container(self) -> Any:
        return []

    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue(Queue):
    def _container(self) -> Any:
        return []

    def _put(self, item: Any) -> None:
        heapq.heappush(self.queue, item)

    def _get(self) -> Any:
        return heapq.heappop(self.queue)


def _holding(kind: Any, maxsize: int, items: object) -> Any:
    made = kind(maxsize)
    made.queue = items
    return made


@js.freezes(queue.Queue)
def _freeze_queue(value: Any) -> tuple[object, tuple[object, ...]]:
    return _holding, (type(value), value.maxsize, value.queue)
