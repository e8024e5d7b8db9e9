"""A model's parameters into PyTorch: as a dictionary of tensors, or straight into a module."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ._dtypes import STRING
from ._extras import import_extra
from ._message import Message
from ._opening import Openable, OpenOptions, opened
from ._parameters import Parameter, Parameters

if TYPE_CHECKING:
    import torch
    from typing_extensions import Unpack
else:
    torch = import_extra("torch", "torch")

from ._torch_fill import Part, fill, new_tensors, torch_dtype
from ._torch_shards import fill_shards, is_sharded

__all__ = ["IncompatibleKeys", "load_file", "load_model"]


class IncompatibleKeys(NamedTuple):
    """As from `load_state_dict`."""

    missing_keys: list[str]
    unexpected_keys: list[str]


def load_file(
    source: Openable | Message,
    device: torch.device | str | int = "cpu",
    dtype: torch.dtype | None = None,
    **options: Unpack[OpenOptions],
) -> dict[str, torch.Tensor]:
    """The tensors of a model's checkpoint, and what its exporter folded them into, each contiguous.

    The source is an open model, or anything that `open` takes with these options. `dtype` casts
    those that are floating-point. Quantized ones are dequantized. The graph's constants and strings
    are left out. The names of a tied embedding give the same tensor, and no others share memory.
    """
    if dtype is not None and not (isinstance(dtype, torch.dtype) and dtype.is_floating_point):
        raise TypeError(f"dtype must be a floating-point torch.dtype, not {dtype!r}")
    parameters: Parameters = opened(source, options).parameters
    wanted = [
        each for each in parameters.values() if each.kind != "constant" and each.data_type != STRING
    ]
    for each in wanted:
        each._found.byte_size()  # Holds the shape against the file, before any is allocated.
    types = [torch_dtype(each) for each in wanted]
    types = [dtype if dtype and each.is_floating_point else each for each in types]
    tensors = new_tensors([each.shape for each in wanted], types, torch.device(device))
    pairs = list(zip(wanted, tensors, strict=True))
    fill(Part.whole(each, tensor) for each, tensor in pairs)
    # Exporters also merge tensors that are merely equal, which must not be trained as one.
    return {
        name: tensor if name == each.name or each._found.is_embedding else tensor.clone()
        for each, tensor in pairs
        for name in (each.name, *each.other_names)
    }


def load_model(
    module: torch.nn.Module,
    source: Openable | Message,
    strict: bool = True,
    device: torch.device | str | int = "cpu",
    **options: Unpack[OpenOptions],
) -> IncompatibleKeys:
    """Fills a module's own tensors in place. Those on the meta device are made on `device`.

    `strict` is as in `load_state_dict`, but a module that does not fit is refused before any of it
    is filled. If it has `DTensor`s, every rank must make this call, and each reads its share.
    The source and the options are as for `load_file`.
    """
    parameters: Parameters = opened(source, options).parameters
    state = module.state_dict(keep_vars=True)
    buffers = dict(module.named_buffers(remove_duplicate=False))
    tensors = {name: each for name, each in (buffers | state).items() if torch.is_tensor(each)}
    found = parameters.match(tensors)
    # Tied names are one tensor, which the file may have under any of them.
    sources = {id(tensors[name]): found[name] for name in tensors if name in found}
    covered = {name: each for name, each in state.items() if id(each) in sources}

    used = set(found.values())
    keys = IncompatibleKeys(
        # Giving it its own tensors changes nothing, and lets it say which it can do without.
        module.load_state_dict(covered, strict=False, assign=True).missing_keys,
        [name for name, each in parameters.items() if each.kind == "learned" and each not in used],
    )
    problems = _key_problems(keys, parameters) if strict else []
    problems += [
        f"size mismatch for {name}: the file has {list(each.shape)}, "
        f"and the module {list(tensors[name].shape)}."
        for name, each in found.items()
        if each.shape != tensors[name].shape
    ]
    if problems:
        title = f"Error(s) in loading state_dict for {type(module).__name__}:"
        raise RuntimeError("\n\t".join([title, *problems]))

    own = {id(each): each for each in tensors.values()}
    real = {key: _made_real(own[key], device) for key in sources}
    pairs = [(sources[key], tensor.detach()) for key, tensor in real.items()]
    fill(Part.whole(each, tensor) for each, tensor in pairs if not is_sharded(tensor))
    fill_shards((each, tensor) for each, tensor in pairs if is_sharded(tensor))
    torch.autograd.graph.increment_version(real.values())

    filled = {name: real[id(each)] for name, each in covered.items()}
    module.load_state_dict(filled, strict=False, assign=True)
    for name, each in buffers.items():
        if name not in state and id(each) in real:
            owner, _, attribute = name.rpartition(".")
            setattr(module.get_submodule(owner), attribute, real[id(each)])
    return keys


def _key_problems(keys: IncompatibleKeys, parameters: Parameters) -> list[str]:
    missing, unexpected = keys
    problems = [
        f"{kind} key(s) in state_dict: {', '.join(map(repr, names))}."
        for kind, names in (("Missing", missing), ("Unexpected", unexpected))
        if names
    ]
    folded: list[Parameter] = [each for each in parameters.values() if each.kind == "folded"]
    if missing and folded:
        problems.append(
            f"The exporter folded some into other tensors, such as {folded[0].name!r}, "
            "so the file no longer has their values."
        )
    return problems


def _made_real(tensor: torch.Tensor, device: torch.device | str | int) -> torch.Tensor:
    if not tensor.is_meta:
        return tensor
    made = torch.empty_like(
        tensor, device=tensor.device_mesh.device_type if is_sharded(tensor) else device
    )
    is_parameter = isinstance(tensor, torch.nn.Parameter)
    return torch.nn.Parameter(made, tensor.requires_grad) if is_parameter else made
