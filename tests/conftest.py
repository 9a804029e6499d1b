import contextlib
import gc
import importlib
import os
import pkgutil

import pytest
from hypothesis import HealthCheck, settings
from support import ReferenceMind, require_native

import volition
from volition import Mind
from volition.cli import main

# Seeded, so that every run tries the same cases. VOLITION_EXAMPLES=5000 searches further, and at random.
_EXAMPLES = os.environ.get("VOLITION_EXAMPLES")
settings.register_profile(
    "volition",
    derandomize=_EXAMPLES is None,
    max_examples=int(_EXAMPLES or 100),
    deadline=None,
    database=None,
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("volition")


def pytest_collection_finish(session):
    """Import all of Volition before a run that has property tests.

    Hypothesis also draws the constants that it finds in imported modules. Without this, a test's cases
    would depend on which parts of Volition the tests before it had imported.
    """
    if any(item.get_closest_marker("hypothesis") for item in session.items):
        for module in pkgutil.walk_packages(volition.__path__, "volition."):
            with contextlib.suppress(ImportError):  # Its extra is not installed.
                importlib.import_module(module.name)
    gc.freeze()  # Or each full garbage collection walks all modules and all rule cases.


@pytest.fixture(params=[ReferenceMind, Mind], ids=["reference", "generated"])
def mind_of(request):
    """Makes a mind on each evaluator in turn."""
    return request.param


@pytest.fixture
def decide(mind_of):
    """One decision of a new mind."""
    return lambda brain, context=None, *args, **kwargs: mind_of(brain).decide(context or {}, *args, **kwargs)


@pytest.fixture
def load_text(tmp_path):
    def load(content, name="brain.yaml", **kwargs):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return volition.load(path, **kwargs)

    return load


@pytest.fixture
def faults_of(load_text):
    """The faults of a bad file, as (line, path, message)."""

    def faults(content, name="brain.yaml", **kwargs):
        with pytest.raises(volition.FileError) as caught:
            load_text(content, name, **kwargs)
        return [(fault.line, fault.where, fault.message) for fault in caught.value.faults]

    return faults


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `volition ...` in an empty folder. Gives the status, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture(params=["native", "python"])
def each_backend(request, monkeypatch):
    """Runs a test twice, with each backend as the default."""
    if request.param == "native":
        require_native()
    else:
        monkeypatch.setattr("volition.decide.backend_choice._why_not_native", lambda: "a test turned it off")
    return request.param
