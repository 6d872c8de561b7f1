import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from arena_envs.agent.faults import Crash, Flood, Timeout
from arena_envs.agent.outside.lines import Lines
from arena_envs.agent.outside.process import Process, Terms
from arena_envs.agent.remarks import MOST_OUTPUT_BYTES, collecting_remarks
from tests.support import have_ended

# It names itself and three children: a plain one, one in a group of its own, one in a session.
FAMILY = """
sleep 99 & a=$!
timeout 99 sleep 99 & b=$!
setsid sleep 99 & c=$!
echo $$ $a $b $c
wait
"""


def shell(script, **terms):
    return Process.run(["sh", "-c", script], Path(), Terms(**terms))


def answer_of(process, seconds=30):
    with process.ended_by_fault():
        return process.lines.receive(seconds)


@pytest.mark.parametrize(
    ("script", "fault", "words"),
    [
        ("echo oh no >&2; exit 3", Crash, "status 3. Its standard error ends:\n  oh no"),
        ("kill -SEGV $$", Crash, "signal 11"),
        ("sleep 99 & exit 0", Crash, "status 0"),
        ("cat /dev/zero", Flood, "without ending the line"),
    ],
)
def test_a_fault_has_its_kind_and_cause_and_ends_the_process(script, fault, words):
    process = shell(script)
    with pytest.raises(fault, match=words):
        answer_of(process)
    assert process.is_ended


def test_half_a_line_is_no_answer():
    with pytest.raises(Timeout, match=r"no answer in 0\.05 s"):
        answer_of(shell("printf half; sleep 99"), 0.05)


def test_an_answer_just_before_the_exit_counts():
    with closing(shell("echo last")) as process:
        assert answer_of(process) == "last"


def test_one_that_never_reads_does_not_block_us():
    process = shell("sleep 99", start_limit=0.05)
    process.lines.send("x" * 1_000_000)
    with pytest.raises(Timeout, match="had not read its input"), process.ended_by_fault():
        process.await_start()


def test_all_that_was_sent_arrives_before_the_input_closes():
    with collecting_remarks() as remarks:
        process = shell("wc -c >&2")
        process.lines.send("x" * 999_999)
        process.close()
    assert int(remarks.output["bot"]) == 1_000_000


def test_standard_error_never_blocks_it_and_is_bounded():
    with collecting_remarks() as remarks:
        process = shell("head -c 3000000 /dev/zero >&2; echo done")
        assert answer_of(process) == "done"
        process.close()
    assert len(remarks.output["bot"]) == MOST_OUTPUT_BYTES


def test_lines_go_over_a_socket():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        lines = Lines(ours, ours)
        lines.send("hello", end="\r\n")
        assert theirs.recv(99) == b"hello\r\n"
        theirs.sendall(b"one\r\ntwo\n")
        theirs.close()
        assert [lines.receive(), lines.receive()] == ["one", "two"]
        with pytest.raises(Crash):
            lines.receive()


def test_all_that_it_started_ends_with_it():
    before = psutil.Process().children(), psutil.Process().num_fds()
    process = shell(FAMILY)
    family = answer_of(process).split()
    process.kill()
    assert have_ended(family)
    assert (psutil.Process().children(), psutil.Process().num_fds()) == before


def test_it_does_not_outlive_an_owner_that_is_killed():
    script = (
        "from arena_envs.agent.outside.process import *\n"
        f"process = Process.run(['sh', '-c', {FAMILY!r}], Path(), Terms())\n"
        "print(process.lines.receive(), flush=True)\n"
        "time.sleep(99)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as owner:
        family = owner.stdout.readline().split()
        os.kill(owner.pid, signal.SIGKILL)
    assert len(family) == 4
    assert have_ended(family)
