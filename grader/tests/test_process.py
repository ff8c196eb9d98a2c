"""A time limit stops all that a command started, whatever `timeout` does."""

import os

import pytest

from perflab.toolchain.process import run


@pytest.fixture(autouse=True)
def _timeout_that_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "timeout").write_text('#!/bin/sh\nshift 2\nexec "$@"\n')
    (tmp_path / "timeout").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)


def test_a_grandchild_that_holds_the_pipe_is_killed_too():
    finished = run(["sh", "-c", "(sleep 60; echo outlived) & wait"], seconds=1)
    assert finished.killed
    assert finished.output == ""


def test_a_stalled_transport_is_unreachable(room, tmp_path, monkeypatch):
    monkeypatch.setattr("perflab.classroom.git.FETCH_SECONDS", 1)
    monkeypatch.setenv("GIT_SSH_COMMAND", f"sleep 60; touch '{tmp_path}/outlived'; :")
    room.enrol("a", where="ssh://localhost/never-contacted.git")
    assert "no result within 1 s" in room.collect()["a"]
    assert not (tmp_path / "outlived").exists()
