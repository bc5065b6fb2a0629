"""A device whose tensors keep their values in CPU tensors. A process can have only one such."""

import torch
from torch.utils._pytree import tree_map_only

torch.utils.backend_registration._setup_privateuseone_for_python_backend("toy")
torch.toy.get_rng_state = torch.toy.set_rng_state = lambda *_: None
LIBRARY = torch.library.Library("aten", "IMPL")
MEMORY = {}


def to_toy(values):
    tensor = torch._C._acc.create_empty_tensor(tuple(values.shape), values.dtype)
    MEMORY[tensor.untyped_storage()._cdata] = tensor.untyped_storage(), values
    return tensor


def values_of(tensor):
    return tensor if tensor.is_cpu else MEMORY[tensor.untyped_storage()._cdata][1]


def kernel(function):
    """Makes a function of CPU tensors one of this device's."""

    def run(*args):
        made = function(*tree_map_only(torch.Tensor, values_of, args))
        return tree_map_only(torch.Tensor, to_toy, made)

    return run


def _empty(size, _strides=None, dtype=None, **_options):
    return to_toy(torch.empty(size, dtype=dtype))


def _copy(source, target, _non_blocking=False):
    values_of(target).copy_(values_of(source))
    return target


for name, function in [
    ("empty.memory_format", _empty),
    ("empty_strided", _empty),
    ("_copy_from", _copy),
]:
    LIBRARY.impl(name, function, "PrivateUse1")
