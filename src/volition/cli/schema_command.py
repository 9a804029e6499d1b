"""`volition schema`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from volition.backups import back_up_unless_marked
from volition.cli import common
from volition.cli.common import option


def schema(
    output: Annotated[Path | None, option("OUT.json", "Where to write it.", "--output", "-o")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Give the JSON Schema that editors use to complete and check files."""
    from volition.files.schema import SCHEMA_TITLE, json_schema
    from volition.files.syntax.atomic_write import write_atomically
    from volition.files.syntax.disk import read_start

    common.check_output(output, may_replace=lambda path: "json-schema.org" in read_start(path))
    data = json_schema(common.own_curves(curves))
    if output is None:
        common.print_json(data)
    else:
        back_up_unless_marked(output, SCHEMA_TITLE.encode())
        write_atomically(output, json.dumps(data, indent=2) + "\n")
        common.show(f"Wrote {output}")
