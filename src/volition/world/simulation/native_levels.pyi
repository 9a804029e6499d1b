from array import array

def step_levels(
    values: list[float],
    lowest: list[float],
    highest: list[float],
    sums: list[float],
    limits: list[tuple[int, float, float, float, float]],
    changes: list[float],
    /,
) -> bool: ...
def are_within(values: list[float], box: array[float], /) -> bool: ...
