"""Models on the Hugging Face Hub, which allows only so many requests in five minutes."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_LONGEST_WAIT = 300


def patiently(ask: Callable[[], T]) -> T:
    """Waits as a refusal says to. The Hub's own package does that for only some requests."""
    for _ in range(4):
        try:
            return ask()
        except Exception as refusal:
            reply: Any = getattr(refusal, "response", None)
            if getattr(reply, "status_code", None) != 429:
                raise
            told = re.search(r";\s*t=(\d+)", reply.headers.get("RateLimit", ""))
            if told is None or int(told[1]) > _LONGEST_WAIT:
                raise
        time.sleep(int(told[1]) + 0.25)
    return ask()


def is_pinned(hub: Any, path: str) -> bool:
    """Whether the path names a commit, so that its file cannot change."""
    revision = getattr(patiently(lambda: hub.resolve_path(path)), "revision", "")
    return re.fullmatch("[0-9a-f]{40}", revision) is not None


def pinned(hub: Any, path: str) -> str:
    """The same file in the commit that its branch or tag leads to now. A bucket has none."""
    from huggingface_hub import HfApi

    found = patiently(lambda: hub.resolve_path(path))
    if not hasattr(found, "repo_id") or is_pinned(hub, path):
        return path
    api = HfApi(endpoint=hub.endpoint, token=hub.token)
    commit = patiently(
        lambda: api.repo_info(found.repo_id, revision=found.revision, repo_type=found.repo_type)
    ).sha
    kind = "" if found.repo_type == "model" else f"{found.repo_type}s/"
    return f"{kind}{found.repo_id}@{commit}/{found.path_in_repo}" if commit else path
