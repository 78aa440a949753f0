"""Refuse work that would not fit in memory, before it starts."""

import psutil

from tdcs_gui.core.errors import InputError

_ALWAYS_FITS = 64 << 20


def require_memory(n_bytes: int, job: str, advice: str) -> None:
    """Raise `InputError` with `advice` unless `n_bytes` are free."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{job} needs about {n_bytes / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {advice}"
        )
