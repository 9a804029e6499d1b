"""`volition schema`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from volition.cli import common
from volition.cli.common import option


def schema(
    output: Annotated[Path | None, option("OUT.json", "Where to write it.", "--output", "-o")] = None,
    curves: common.CurveModules = None,
) -> None:
    """Give the JSON Schema that editors use to complete and check files."""
    from volition.files.schema import json_schema
    from volition.files.syntax.disk import read_start, write_atomically

    common.check_output(output, may_replace=lambda path: "json-schema.org" in read_start(path))
    data = json_schema(common.own_curves(curves))
    if output is None:
        common.print_json(data)
    else:
        write_atomically(output, json.dumps(data, indent=2) + "\n")
        print(f"Wrote {output}")
