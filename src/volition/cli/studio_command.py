"""`volition studio`."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from volition.cli import common
from volition.cli.common import option
from volition.errors import FileError, MissingExtraError


def studio(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A path, which need not exist yet, or a bundled example.")
    ],
    trace: Annotated[Path | None, option("FILE", "A trace to open, and to follow while it grows.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    curves: common.CurveModules = None,
) -> None:
    """Edit, try, run, debug and tune in the browser."""
    if find_spec("nicegui") is None:
        raise MissingExtraError.of("studio", "NiceGUI")
    import threading
    import webbrowser

    from volition.studio.state.session import Session
    from volition.studio.state.store import Store

    store = Store(file, common.own_curves(curves))
    try:
        session = Session(store, trace)
    except FileError as error:
        if not store.is_earlier_copy:
            raise
        session = Session(store := Store(file, store.curves, afresh=True), trace)
        common.show(f"An earlier copy in this folder cannot be opened:\n{error}")

    def ready(address: str) -> None:
        if store.is_new:
            what = "a bundled example, which stays as it is" if store.example else "new"
            common.show(f"{file} is {what}. Saving will write {store.path}")
        elif store.is_earlier_copy:
            common.show(f"Opening your copy of {file}, {store.path}")
        common.show(f"The studio is at {address}\nPress Ctrl-C to stop it.")
        if browser:  # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    from volition.studio.server import serve

    serve(session, port, ready)
