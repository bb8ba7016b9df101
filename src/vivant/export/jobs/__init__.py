"""Long renders, cut by time into chunks: on this process, on local workers or on a cluster."""

from contextvars import ContextVar

loading_for_job: ContextVar[bool] = ContextVar("loading_for_job", default=False)


def in_worker() -> bool:
    """Whether the code now running is a scene's file, being loaded by a worker."""
    return loading_for_job.get()
