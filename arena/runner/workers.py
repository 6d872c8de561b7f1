"""Doing tasks here, on threads, in processes or on a cluster. Outcomes come back in order."""

import functools
import os
import pickle
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

from arena.debugging.case_file import offering_replay
from arena.runner import pickling
from arena.runner.contest import Done, Plan, Task, perform
from arena.util.pools import Threads, Tick, in_order
from arena_envs.agent.outside.keeper import kill_family, start_keeper
from arena_envs.errors import InputError
from arena_envs.files import synced

Executor = Callable[[Iterable[Task], Tick], Iterator[Done]]

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 60


@contextmanager
def open_executor(plan: Plan, workers: int, cluster: str | None) -> Iterator[Executor]:
    """An executor that has compiled what it needs, and closes the agents when it is done."""
    with offering_replay(), _executor(plan, workers, cluster) as execute:
        yield execute


def _executor(plan: Plan, workers: int, cluster: str | None) -> AbstractContextManager[Executor]:
    if cluster:
        return _cluster(pickling.pack(plan), cluster)
    plan.warm_up()
    if workers > 1 and not plan.in_python:
        return _threads(plan, workers)
    if workers > 1:
        try:
            return _processes(pickling.pack(plan), workers)
        except InputError as error:
            warnings.warn(f"using one core, since {error}", stacklevel=1)
    return _here(plan)


@contextmanager
def _here(plan: Plan) -> Iterator[Executor]:
    with closing(plan):
        yield lambda tasks, tick: (perform(plan, task, tick) for task in tasks)


@contextmanager
def _threads(plan: Plan, workers: int) -> Iterator[Executor]:
    with closing(Threads(workers)) as pool:
        yield lambda tasks, tick: pool.map(functools.partial(perform, plan), tasks, tick)


@contextmanager
def _processes(packed: bytes, workers: int) -> Iterator[Executor]:
    from joblib.externals import loky

    pool = loky.ProcessPoolExecutor(workers, initializer=pickling.start_worker, initargs=(packed,))

    def submit(task: Task) -> Any:
        return pool.submit(pickling.perform_in_worker, packed, task)

    def interrupt_tasks() -> None:
        for process in list(pool._processes):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGINT)

    def execute(tasks: Iterable[Task], tick: Tick) -> Iterator[Done]:
        for task, done in in_order(tasks, submit, lambda: 3 * workers, interrupt_tasks):
            tick(task.unit.hands)
            yield done

    try:
        pool.submit(os.getpid).result()
        with _ended_with_us(list(pool._processes)):
            yield execute
        pool.shutdown()  # gently, so that each worker closes its agents
    except loky.BrokenProcessPool as error:
        raise InputError("a worker process died; --workers 1 may show why") from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _ended_with_us(workers: list[int]) -> Iterator[None]:
    """The workers and their bots, even if an agent holds one in C code while we are killed."""
    if os.name != "posix":
        yield
        return
    with ExitStack() as stack:
        for worker in workers:
            stack.callback(stack.enter_context(start_keeper(worker)).kill)
        try:
            yield
        except BaseException:
            for worker in workers:
                kill_family(worker)
            raise


@contextmanager
def _cluster(packed: bytes, address: str) -> Iterator[Executor]:
    client = _connect(address)

    def submit(task: Task) -> Any:
        arguments = (packed, pickling.pack(task), pickling.BUILD)
        return client.submit(pickling.perform_on_cluster, *arguments, pure=False)

    def execute(tasks: Iterable[Task], tick: Tick) -> Iterator[Done]:
        for task, (done, content) in in_order(
            tasks, submit, lambda: 3 * max(1, sum(client.nthreads().values()))
        ):
            tick(task.unit.hands)
            yield _landed(task, pickle.loads(done), content)

    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError:
            raise InputError(f"--cluster {address}: the scheduler has no workers") from None
        _check_pythons(client, address)
        from distributed import KilledWorker

        try:
            client.run(pickling.warm_up_on_cluster, packed, pickling.BUILD, on_error="ignore")
            yield execute
            client.run(pickling.close_on_cluster, packed, pickling.BUILD)
        except (KilledWorker, CancelledError) as error:
            raise InputError(f"--cluster {address}: {error}; --resume goes on from here") from None


def _check_pythons(client: Any, address: str) -> None:
    """Dask tells the versions without any pickle."""
    versions = client.get_versions()
    places = {"the scheduler": versions["scheduler"]}
    places |= {f"the worker {name}": each for name, each in versions["workers"].items()}
    for place, each in places.items():
        python = ".".join(each["host"]["python"].split(".")[:2])
        pickling.refuse_other_python(f"--cluster {address}: {place}", python, pickling.BUILD.python)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--cluster needs the extra `cluster`: pip install 'dask[distributed]'"
        ) from None
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: no Dask scheduler answers ({error})") from None


def _landed(task: Task, done: Done, content: bytes) -> Done:
    if task.path is None or done.staged is None:
        return done
    with synced(task.path) as file:
        file.write(content)
    return replace(done, staged=replace(done.staged, path=task.path))
