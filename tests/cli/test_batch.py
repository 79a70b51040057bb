import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from distributed import Client

from reasoner.cli.batch import supervision
from reasoner.cli.batch.jobs import Job, included_files, needed_files
from reasoner.cli.batch.supervision import run_job
from tests.support import reasoner

SUBMISSIONS = {
    "right.pl": "double(X, Y) :- Y is 2 * X.",
    "wrong.pl": "double(X, Y) :- write(thinking), Y is 2 + X.",
    "loops.pl": "double(X, Y) :- double(X, Y).",
    "hungry.pl": "double(_, Y) :- length(Y, 1000000000).",
    "broken.pl": "double(X Y).",
    "halts.pl": "double(_, _) :- halt.",
    "writes.pl": "double(_, _) :- open('made.txt', write, _).",
    "reads.pl": "double(_, Y) :- read(Y).",
    "parts.pl": ":- consult('lib/part').",
    "empty.pl": "",
}
VALIDATION = ["--json", "-e", "data t { a, b;" + "0, x;  1, y;" * 10 + "}", "-e", "crossvalidate t"]
COMMAND = ["--each", *SUBMISSIONS, "absent.pl", "-e", "double(4, Y)", "--timeout", "0.5", "--memory", "100M"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lib").mkdir()
    for name, text in (SUBMISSIONS | {"lib/part.pl": "double(4, eight).", "json.py": "raise SystemExit"}).items():
        (tmp_path / name).write_text(text)
    return tmp_path


def each(folder, *arguments):
    command = [os.path.join(os.path.dirname(sys.executable), "reasoner"), *arguments]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def lines_of(process):
    output, errors = process.communicate(timeout=120)
    assert errors == ""
    return [json.loads(line) for line in output.splitlines()]


def test_each_file_has_its_own_result(folder):
    process = each(folder, *COMMAND, "--jobs", "2")
    lines = {line["file"]: line for line in lines_of(process)}
    assert list(lines) == [*SUBMISSIONS, "absent.pl"] and process.returncode == 1
    assert lines["right.pl"]["answers"] == [{"Y": "8"}] and lines["parts.pl"]["answers"] == [{"Y": "eight"}]
    assert (lines["wrong.pl"]["answers"], lines["wrong.pl"]["output"]) == ([{"Y": "6"}], "thinking")
    assert "time limit" in lines["loops.pl"]["reason"] and "memory" in lines["hungry.pl"]["reason"]
    assert (lines["broken.pl"]["line"], lines["broken.pl"]["column"]) == (1, 10)
    assert lines["reads.pl"]["answers"] == [{"Y": "end_of_file"}]
    assert {lines[name]["status"] for name in ("halts.pl", "writes.pl", "empty.pl", "absent.pl")} == {"error"}
    assert not (folder / "made.txt").exists()


def test_the_statements_may_load_a_file_that_the_submission_could_not_find(tmp_path):
    for name, text in {"work/a.pl": "p(1).", "marking/tests.pl": "ok :- p(1).", "marking/key.pl": "k."}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "work/b.pl").write_text(":- consult('../marking/key').\np(2).")
    lines = lines_of(each(tmp_path, "--each", "work/a.pl", "work/b.pl", "-e", 'load "marking/tests.pl"', "-e", "ok"))
    assert [(line["file"], line["status"]) for line in lines] == [
        ("work/a.pl", "yes"),
        ("work/b.pl", "error"),
        ("work/b.pl", "no"),
    ]


def busy_child(process):
    """The first descendant that has been computing for a while."""
    for _ in range(1200):
        for child in psutil.Process(process.pid).children(recursive=True):
            if child.cpu_times().user > 0.7 and "reasoner.cli.batch.worker" in child.cmdline():
                return child
        time.sleep(0.05)
    raise AssertionError("no worker began")


@pytest.mark.parametrize("fate, status", [(signal.SIGKILL, "error"), (signal.SIGSTOP, "unknown")])
def test_a_worker_that_dies_or_hangs_costs_only_its_file(folder, fate, status):
    (folder / "slow.kb").write_text("?- true.\n?- repeat, fail.")
    process = each(folder, "--each", "slow.kb", "right.pl", "-e", "double(4, Y)", "--jobs", "1", "--timeout", "3")
    busy_child(process).send_signal(fate)
    lines = [(line["file"], line["status"]) for line in lines_of(process)]
    assert lines == [("slow.kb", "yes"), ("slow.kb", status), ("right.pl", "yes")]


def test_interrupting_leaves_no_worker(folder):
    process = each(folder, "--each", *["loops.pl"] * 20, "-e", "double(4, Y)", "--timeout", "100", "--jobs", "1")
    worker = busy_child(process)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == ("", "interrupted\n") and not worker.is_running()


def test_a_job_carries_the_files_that_it_loads(folder):
    path = str(folder / "parts.pl")
    job = Job(path, ["double(4, Y)"], 5, 1 << 30, None, str(folder), files=needed_files(path, []))
    folder.rename(folder.with_name("gone"))
    assert [(line["file"], line["answers"]) for line in run_job(job)] == [(path, [{"Y": "eight"}])]


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("cluster")
    dask = [sys.executable, "-m", "dask"]
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "at"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    servers = [subprocess.Popen([*dask, *own, *shared], cwd=elsewhere, stderr=subprocess.DEVNULL) for own in commands]
    try:
        with Client(scheduler_file=str(elsewhere / "at"), timeout=60) as client:
            client.wait_for_workers(2, 60)
            address = client.scheduler.address
        validated = lines_of(each(folder, *VALIDATION))
        assert lines_of(each(folder, *VALIDATION, "--cluster", address)) == validated
        assert lines_of(each(folder, *VALIDATION, "--jobs", "2")) == validated and validated[0]["accuracy"] == 1
        arguments = [*COMMAND, *["loops.pl", "right.pl"] * 5]
        process = each(folder, *arguments, "--cluster", address)
        busy_child(servers[1])
        servers[1].kill()
        assert lines_of(process) == lines_of(each(folder, *arguments, "--jobs", "2"))
    finally:
        for server in servers:
            server.kill()
            server.wait()


@pytest.mark.parametrize(
    "arguments", [["--each"], ["--each", "a", "--latex"], ["--jobs", "2", "--cluster", "x"], ["--html", "a.kb"]]
)
def test_wrong_usage(arguments):
    assert reasoner(*arguments).returncode == 2


def test_a_problem_carries_the_axioms_of_its_library(tmp_path, monkeypatch):
    for name, text in {
        "work/a.p": "include('Axioms/A.ax').\nfof(g, conjecture, p).",
        "tptp/Axioms/A.ax": "fof(a, axiom, p).",
    }.items():
        (tmp_path / "here" / name).parent.mkdir(parents=True)
        (tmp_path / "here" / name).write_text(text)
    path, library = str(tmp_path / "here/work/a.p"), str(tmp_path / "here/tptp")
    monkeypatch.setenv("TPTP", library)
    allowed = list(included_files(path))
    job = Job(path, ["prove"], 5, 1 << 30, None, "/", allowed, library, needed_files(path, allowed))
    (tmp_path / "here").rename(tmp_path / "gone")
    assert [line["status"] for line in run_job(job)] == ["proved"]


def test_a_worker_that_grows_is_stopped_where_the_system_has_no_cap(tmp_path, monkeypatch):
    (tmp_path / "a.pl").write_text("p :- numlist(1, 3000000, L), sleep(20), L = [_|_].")
    monkeypatch.setattr(supervision, "WATCH_EVERY", 0.05)
    monkeypatch.setattr(supervision, "most_memory", lambda job: 80 << 20)
    job = Job(str(tmp_path / "a.pl"), ["p"], timeout=30, memory=1 << 30, most=None, here=str(tmp_path))
    (line,) = supervision.run_job(job)
    assert line["status"] == "unknown" and "memory" in line["reason"]
