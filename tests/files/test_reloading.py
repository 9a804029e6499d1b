import gc
import os
import weakref

import pytest

import volition
from volition import Reloader, UsageError, World
from volition.files import reloading

EAT = "actions:\n  eat: {weight: 0.9}\n  nap: {weight: 0.5}\n"
NAP = "actions:\n  eat: {weight: 0.1}\n  nap: {weight: 0.5}\n"
FLAT = "needs: {fun: {rate: -1}}\nactivities: {eat: {takes: 1}, nap: {takes: 1}}\nbrain: brain.yaml\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "brain.yaml").write_text(EAT)
    return tmp_path / "brain.yaml"


def watched(path):
    reloader = Reloader(path, interval=0)
    mind = getattr(reloader.current, "full_brain", reloader.current).mind()
    reloader.attach(mind)
    return reloader, mind


def settle(reloader):
    """How many saves a few looks deal with."""
    return sum(reloader.poll() for _ in range(5))


def test_a_save_reaches_the_attached_minds_once(path):
    reloader, mind = watched(path)
    detached = reloader.current.mind()
    reloader.attach(detached)
    reloader.detach(detached)
    assert (settle(reloader), mind.decide({}).action) == (0, "eat")

    path.write_text(NAP)

    assert settle(reloader) == 1
    assert (mind.decide({}).action, detached.decide({}).action, reloader.error) == ("nap", "eat", None)


@pytest.mark.parametrize("broken", ["actions:\n  eat: {wieght: 1}\n", "actions: [", "", "\udcff", FLAT])
def test_a_broken_save_keeps_the_last_good_brain_until_it_is_mended(path, broken):
    reloader, mind = watched(path)

    path.write_bytes(broken.encode(errors="surrogateescape"))
    assert settle(reloader) == 1
    assert "brain.yaml" in str(reloader.error)
    assert mind.decide({}).action == "eat"

    path.write_text(EAT)
    assert (settle(reloader), reloader.error) == (1, None)


def test_a_save_of_the_same_size_within_one_clock_tick_is_seen(path):
    reloader, mind = watched(path)
    before = path.stat()

    path.write_text(NAP)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert (path.stat().st_size, settle(reloader), mind.decide({}).action) == (before.st_size, 1, "nap")


def test_a_save_by_rename_shows_no_error_while_the_file_is_gone(path):
    reloader, mind = watched(path)

    path.rename(path.with_suffix(".bak"))
    assert not reloader.poll()
    path.with_suffix(".new").write_text(NAP)
    path.with_suffix(".new").rename(path)

    assert (settle(reloader), reloader.error, mind.decide({}).action) == (1, None, "nap")


def test_a_file_that_stays_gone_is_an_error(path):
    reloader, _ = watched(path)
    path.unlink()

    assert settle(reloader) == 1
    assert "no such file" in str(reloader.error)


def test_the_first_of_two_writes_is_not_taken_though_it_is_a_sound_brain(path):
    reloader, mind = watched(path)

    with path.open("w") as file:
        for part in (NAP[: NAP.index("  nap")], NAP[NAP.index("  nap") :]):
            file.write(part)
            file.flush()
            assert not reloader.poll()

    assert (settle(reloader), mind.decide({}).action) == (1, "nap")


def test_a_write_during_the_load_is_waited_for(path, monkeypatch):
    reloader, mind = watched(path)
    parse = reloading.parse_file

    def parse_half(file):
        monkeypatch.undo()
        path.write_text("actions: {half: {}}")
        return parse(file)

    path.write_text(NAP)
    monkeypatch.setattr(reloading, "parse_file", parse_half)
    assert [reloader.poll(), reloader.poll(), mind.decide({}).action] == [False, False, "eat"]
    path.write_text(NAP)

    assert (settle(reloader), mind.decide({}).action) == (1, "nap")


def test_between_looks_a_poll_reads_nothing(path, monkeypatch):
    now, reads = [0.0], []
    monkeypatch.setattr(reloading, "monotonic", lambda: now[0])
    reloader = Reloader(path, interval=0.25)
    monkeypatch.setattr(reloading, "read_bytes", reads.append)

    for frame in range(1, 33):
        now[0] = frame / 64
        reloader.poll()

    assert reads[:2] == [path, path]
    assert len(reads) <= 4  # Two looks, and the load that the second sets off.


def test_a_scenario_is_watched_with_whichever_brain_file_it_names(path):
    flat = path.with_name("flat.yaml")
    flat.write_text(FLAT)
    reloader, mind = watched(flat)
    world = World(reloader.current)
    reloader.attach(world)
    world.run(3)

    path.write_text(NAP)
    assert settle(reloader) == 1
    world.run(2)
    assert world.summary()["agents"]["agent"]["actions"] == {"eat": 3, "nap": 2}
    assert world.needs("agent")["fun"] == 95

    flat.write_text(FLAT.replace("brain.yaml", "other.yaml"))
    assert settle(reloader) == 1
    assert "other.yaml" in str(reloader.error)
    path.with_name("other.yaml").write_text(EAT)
    assert (settle(reloader), reloader.error, mind.decide({"fun": 1}).action) == (1, None, "eat")


def test_a_brain_that_one_mind_cannot_take_goes_to_none(path):
    reloader, timed = watched(path)
    clockless = reloader.current.mind()
    reloader.attach(clockless)
    timed.decide({}, 0.0)
    clockless.decide({})

    path.write_text("actions:\n  nap: {cooldown: 5}\n")

    assert settle(reloader) == 1
    assert "without `now`" in str(reloader.error)
    assert timed.brain is clockless.brain is reloader.current
    assert timed.action == "eat"


def test_it_keeps_no_mind_alive_and_survives_a_change_of_folder(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    reloader, mind = watched("brain.yaml")
    gone = weakref.ref(mind)
    del mind
    gc.collect()
    monkeypatch.chdir(path.anchor)
    path.write_text(NAP)

    assert (gone(), settle(reloader), reloader.error) == (None, 1, None)


def test_misuse_is_named(path):
    with pytest.raises(volition.FileError, match="no such file"):
        Reloader(path.with_name("absent.yaml"))
    with pytest.raises(UsageError, match="interval"):
        Reloader(path, interval=-1)
    with pytest.raises(UsageError, match="a Mind, a Crowd or a World"):
        Reloader(path).attach("ana")
    with pytest.raises(UsageError, match="watch the scenario"):
        Reloader(path).attach(World(volition.load("life")))
