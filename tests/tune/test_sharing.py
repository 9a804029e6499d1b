"""One result wherever the work is done, and however often it is stopped."""

import json
import logging
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from support import FIXTURES

import volition
from volition import Action, Activity, Brain, Consider, FileError, Goals, Input, Need, Scenario, UsageError
from volition.tune import run_many, tune
from volition.tune.intervals import mean_interval, share_interval

LIFE = volition.load("life").replace(goals=Goals(happiness="max", seconds=120))

# It plays until its needs are half empty, and play gives it nothing. So about half of all changes make it
# happier, and a search finds one on any seed. A goal of "max" is never met, so a search uses all its effort.
IDLER = Scenario(
    needs={"energy": Need(rate=-1, start=60), "food": Need(rate=-1, start=60)},
    activities={
        "nap": Activity(takes=2, rates={"energy": 6}),
        "eat": Activity(takes=2, rates={"food": 6}),
        "play": Activity(takes=2),
    },
    brain=Brain(
        inputs={"energy": Input(0, 100), "food": Input(0, 100)},
        actions={
            "nap": Action(Consider("energy", invert=True)),
            "eat": Action(Consider("food", invert=True)),
            "play": Action(weight=0.5),
        },
    ),
    goals=Goals(happiness="max", seconds=60),
)
SHORT = {"effort": 0.08, "seed": 3}


@pytest.fixture(scope="module")
def alone():
    tuning = tune(IDLER, workers=1, **SHORT)
    assert tuning.moves and tuning.candidates > 100
    return tuning


ON_LOOPBACK = {
    "host": "127.0.0.1",
    "protocol": "tcp://",
    "dashboard_address": None,
    # The scheduler opens a status page even with no dashboard, so that is put on the loopback too.
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    "worker_dashboard_address": "127.0.0.1:0",
    "threads_per_worker": 1,
    "silence_logs": 50,
}
SCHEDULER_WITHOUT_VOLITION = f"""
import sys, distributed
sys.modules["volition"] = None
with distributed.LocalCluster(n_workers=0, processes=False, **{ON_LOOPBACK}) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster():
    import distributed

    with distributed.LocalCluster(n_workers=2, **ON_LOOPBACK) as made:
        yield made


def once(after, action):
    """A progress callback that acts once, when so many candidates have been tried."""
    todo = [action]
    return lambda progress: progress.candidates >= after and todo and todo.pop()()


def pool_processes():
    return [each for each in multiprocessing.active_children() if each.name.startswith("LokyProcess")]


def test_another_seed_gives_another_result(alone):
    assert tune(IDLER, workers=1, **SHORT | {"seed": 4}).moves != alone.moves


def test_two_processes_give_the_same_result_though_one_is_killed(alone):
    killed = []

    def kill():
        killed.append(pool_processes()[0])
        psutil.Process(killed[0].pid).kill()

    assert tune(IDLER, workers=2, progress=once(50, kill), **SHORT) == alone
    assert killed and not pool_processes()


def test_a_cluster_gives_the_same_result_though_a_worker_is_killed(alone, cluster):
    killed = []

    def kill():
        killed.append(cluster.workers[0].pid)
        psutil.Process(killed[0]).kill()

    assert tune(IDLER, cluster=cluster.scheduler_address, progress=once(50, kill), **SHORT) == alone
    assert killed


def test_imitation_and_many_runs_are_the_same_everywhere(cluster, tmp_path):
    world, village = volition.World(LIFE), volition.load("village")
    with volition.Recorder(trace := tmp_path / "life.jsonl") as recorder:
        world.record(recorder)
        world.run(600)
    pupil = LIFE.brain.with_action("watch_tv", Action(weight=0.9))
    places = [{"workers": 1}, {"workers": 2}, {"cluster": cluster.scheduler_address}]

    tunings = [tune(pupil, examples=trace, effort=0.02, **place) for place in places]
    surveys = [run_many(village, 4, seconds=30, **place) for place in places]

    assert tunings[0].moves and tunings[0] == tunings[1] == tunings[2]
    assert surveys[0] == surveys[1] == surveys[2]


def test_a_lambda_reaches_the_workers_and_its_error_comes_back():
    with pytest.raises(ZeroDivisionError):
        tune(LIFE.brain, score=lambda brain: 1 / 0, workers=2)


def test_a_task_that_always_kills_its_worker_ends_the_run(monkeypatch):
    monkeypatch.setattr("volition.tune.parallel.workers._MOST_DEATHS", 2)
    with pytest.raises(UsageError, match="a worker process died 2 times"):
        tune(LIFE.brain, score=lambda brain: os._exit(1), workers=2)


def test_what_cannot_be_sent_says_how_to_stay_in_one_process():
    lock = threading.Lock()

    with pytest.raises(UsageError, match="Pass workers=1"):
        tune(LIFE.brain, score=lambda brain: lock.locked(), workers=2)


def test_an_address_with_no_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr("volition.tune.parallel.workers._PATIENCE", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match="no Dask scheduler answers"):
            tune(LIFE, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_a_scheduler_without_volition_is_named_as_the_cause():
    command = [sys.executable, "-c", SCHEDULER_WITHOUT_VOLITION]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as scheduler:
        address = scheduler.stdout.readline().strip()

        with pytest.raises(UsageError, match="No module named 'volition.*The scheduler needs this Volition"):
            run_many(LIFE, 2, seconds=1, cluster=address)


def test_a_cluster_with_no_workers_says_so_and_the_work_is_done_once_one_joins(monkeypatch, caplog):
    import distributed

    def add_worker(record):
        empty.scale(1)
        return True

    monkeypatch.setattr("volition.tune.parallel.workers._WORKER_CHECK_INTERVAL", 0.05)
    monkeypatch.setattr(logging.getLogger("volition"), "filters", [add_worker])
    with distributed.LocalCluster(n_workers=0, processes=False, **ON_LOOPBACK) as empty:
        address = empty.scheduler_address
        survey = run_many(LIFE, 2, seconds=10, cluster=address)

    assert [record.message for record in caplog.records if record.name == "volition"] == [
        f"the cluster has no workers, so this waits for one. Start one with 'dask worker {address}'."
    ]
    assert survey == run_many(LIFE, 2, seconds=10, workers=1)


def stopped(path):
    """Tune until the first improvement, and leave a checkpoint at `path`."""
    cancel = threading.Event()

    def stop(progress):
        if progress.best != IDLER:
            cancel.set()

    return tune(IDLER, workers=1, checkpoint=path, cancel=cancel, progress=stop, **SHORT)


def test_a_stopped_search_keeps_its_best_and_resumes_to_the_same_result(alone, tmp_path):
    part, seen = stopped(path := tmp_path / "checkpoint"), []

    rest = tune(IDLER, workers=1, checkpoint=path, progress=seen.append, **SHORT)

    assert part.interrupted and part.moves and part.candidates < alone.candidates
    assert rest == alone and seen[0].candidates == part.candidates and not path.exists()


def test_a_checkpoint_of_other_goals_lends_its_best_values(tmp_path):
    part, seen = stopped(path := tmp_path / "checkpoint"), []
    longer = IDLER.replace(goals=IDLER.goals.replace(seconds=61))

    tune(longer, workers=1, checkpoint=path, progress=seen.append, **SHORT)

    assert seen[1].best.brain == part.after.brain


def test_a_checkpoint_that_cannot_be_written_is_one_warning(alone, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("volition.tune.search.batch_runner._SAVE_EVERY", -1)  # Before every batch

    tuning = tune(IDLER, workers=1, checkpoint=tmp_path / "nowhere" / "checkpoint", **SHORT)

    [warning] = caplog.messages
    assert tuning == alone and "checkpoint: cannot be written: its folder does not exist" in warning


def test_a_version_1_checkpoint_opens(tmp_path):
    path = shutil.copy(FIXTURES / "checkpoint-v1.json", tmp_path)

    tuning = tune(volition.load("life"), workers=1, checkpoint=path, effort=1e-4)

    assert tuning.met  # So little effort finds no survivor, and the checkpoint's best is one.


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"volition": 2}, "Upgrade Volition"),
        ({"best": 3}, "damaged"),
        ({"before": {"actions.other.weight": 1}}, "of another brain"),
        (None, "not a tuning checkpoint"),
    ],
)
def test_a_file_that_is_no_checkpoint_of_this_is_left_alone(tmp_path, change, message):
    data = json.loads((FIXTURES / "checkpoint-v1.json").read_text())
    (path := tmp_path / "checkpoint").write_text(text := json.dumps(data | change if change else {}))

    with pytest.raises(FileError, match=message):
        tune(LIFE, checkpoint=path)
    assert path.read_text() == text


def wait_for_an_improvement(run, checkpoint):
    """Return when the running command has saved better numbers. Fail if it ends, or takes two minutes."""
    deadline = time.monotonic() + 120
    while run.poll() is None and time.monotonic() < deadline:
        if checkpoint.exists():
            saved = json.loads(checkpoint.read_text())
            if saved["best"] != saved["before"]:
                return
        time.sleep(0.1)
    pytest.fail("the command saved no better numbers")


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group")
def test_ctrl_c_writes_the_best_so_far_with_no_traceback(tmp_path):
    volition.save(IDLER, tmp_path / "idler.yaml")
    # A background job ignores SIGINT, and so do its children. The script undoes that, as in a terminal.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from volition.cli import main; main('tune idler.yaml -o out.yaml --effort 1000 --workers 2'.split())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, start_new_session=True, **pipes
    ) as run:
        try:
            wait_for_an_improvement(run, tmp_path / "out.yaml.checkpoint")
            os.killpg(run.pid, signal.SIGINT)
            out, err = run.communicate(timeout=120)
        finally:
            if run.poll() is None:
                os.killpg(run.pid, signal.SIGKILL)

    assert (run.returncode, "Traceback" in err) == (130, False), err
    assert "--resume" in err and "Wrote out.yaml" in out
    assert volition.load(tmp_path / "out.yaml") != volition.load(tmp_path / "idler.yaml")
    assert (tmp_path / "out.yaml.checkpoint").exists()


def test_many_runs_are_the_single_runs_of_those_seeds():
    house, happiness = volition.load("house"), []
    for seed in (5, 6, 7):
        (world := volition.World(house, seed=seed)).run(60)
        happiness.append(world.summary()["agents"]["ben"]["mean_happiness"])

    ben = run_many(house, 3, seconds=60, seed=5, workers=1)["agents"]["ben"]

    assert ben["mean_happiness"]["mean"] == pytest.approx(sum(happiness) / 3)
    assert sum(share["mean"] for share in ben["shares"].values()) == pytest.approx(1)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (10, 2.262), (1002, 1.962)])
def test_a_mean_has_students_interval(count, t):
    values = [-1, 1] + [0] * (count - 2)

    assert mean_interval(values)["high"] == pytest.approx(t * (2 / (count - 1) / count) ** 0.5, rel=1e-3)


def test_a_share_has_wilsons_interval():
    assert share_interval(81, 263) == pytest.approx(
        {"mean": 81 / 263, "low": 0.2553, "high": 0.3662}, abs=1e-4
    )
    assert share_interval(0, 20) == pytest.approx({"mean": 0, "low": 0, "high": 0.1611}, abs=1e-4)
