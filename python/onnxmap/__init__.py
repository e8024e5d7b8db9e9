"""Reads ONNX models through memory maps, with NumPy arrays straight from the mapping."""

from . import _core
from ._check import Finding as Finding
from ._check import check as check
from ._diff import Difference as Difference
from ._diff import ValueDifference as ValueDifference
from ._diff import diff as diff
from ._draft import Draft as Draft
from ._draft import edit as edit
from ._draft import infer_shapes as infer_shapes
from ._errors import Error as Error
from ._extract import extract as extract
from ._inspect import dump as dump
from ._inspect import find_nodes as find_nodes
from ._inspect import save_html as save_html
from ._inspect import to_dot as to_dot
from ._ir import to_ir as to_ir
from ._lazy_weight import LazyWeight as LazyWeight
from ._message import Message as Message
from ._message import Repeated as Repeated
from ._messages import *  # noqa: F403
from ._onnx_load import load as load
from ._onnx_save import save as save
from ._opening import open as open
from ._opening import open_as as open_as
from ._parameters import Parameter as Parameter
from ._parameters import Parameters as Parameters
from ._repack import Skeleton as Skeleton
from ._repack import cut as cut
from ._repack import make_skeleton as make_skeleton
from ._repack import repack as repack
from ._safetensors import open_safetensors as open_safetensors
from ._session import inference_session as inference_session
from ._source import ByteSource as ByteSource
from ._statistics import Histogram as Histogram
from ._statistics import Statistics as Statistics
from ._statistics import statistics as statistics
from ._tensor import FileRange as FileRange
from ._weights import WeightChunk as WeightChunk
from ._weights import Weights as Weights

set_guard_enabled = _core.set_guard_enabled

__version__ = _core.version

IR_VERSION = _core.newest_ir_version
"""The newest IR version whose fields are all known. Newer models still open."""
