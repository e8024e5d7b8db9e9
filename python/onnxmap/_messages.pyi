from ._message_types import *  # noqa: F403
