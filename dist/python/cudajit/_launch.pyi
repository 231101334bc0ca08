def launch(
    plan: tuple[object, ...],
    grid: object,
    block: object,
    arguments: tuple[object, ...],
    shared_bytes: int,
    stream: int,
    /,
) -> int | None: ...
