# mypy: allow-untyped-calls
"""Turns the calls of a model into ONNX nodes. Opwright writes this file."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from .._calls import Lazy
from ..onnx import DOMAIN, VERSION, _node
from ._abi import OPERATORS
from ._convert import each, flat
from ._library import OPS, Op

onnx, ir, script = Lazy("onnx"), Lazy("onnx_ir"), Lazy("onnxscript")


def translations() -> dict[Any, Callable[..., Any]]:
    table: dict[Any, Callable[..., Any]] = {torch.ops.aten.randint.generator: _randint}
    for op in OPS.values():
        overloads = [form.overload for form in op.forms.values()]
        overloads += [with_state(op)] if op.is_stateful or op.seeds else []
        table |= {overload: _translation(op, overload) for overload in overloads}
    return table


def with_state(op: Op) -> Any:
    """The exporter can hold no effect, so this operator stands in for a call that changes a state.
    After the inputs and the attrs, it takes a key, the state to start from, a name and a token."""
    name = f"{op.name}__onnx"
    if not hasattr(OPERATORS, name):
        args = str(getattr(OPERATORS, f"{op.name}__check").default._schema).split("(", 1)[1]
        args = args.rpartition(") ->")[0]
        args += f"{', ' if args else ''}Tensor? _key, str _saved, str? name, Tensor _state"
        results = str(op.forms[""].overload._schema).rpartition("->")[2]
        op.library.define(f"{name}({args}) ->{results}")
        torch.library.register_fake(f"{DOMAIN}::{name}", op.forms[""].fake, lib=op.library)
    return getattr(OPERATORS, name).default


def _randint(high: int, size: Sequence[int], **options: Any) -> Any:
    """The exporter lacks the overload by which a random op draws its key."""
    if options.get("generator") is not None:
        raise ValueError("ONNX cannot draw from a `generator`")
    nodes, double, dtype = script.opset18, ir.DataType.DOUBLE, options.get("dtype", -1)
    shares = nodes.RandomUniform(shape=size, dtype=double)
    draws = nodes.Mul(shares, nodes.Constant(value=ir.tensor(high, double)))
    return nodes.Cast(draws, to=ir.DataType.INT64 if dtype == -1 else dtype)


def _translation(op: Op, overload: Any) -> Callable[..., Any]:
    names, count = [it.name for it in overload._schema.arguments], len(op.inputs)

    def translate(*args: Any) -> Any:
        onnx_op, named = op.spec.onnx(), dict(zip(names, args, strict=False))
        if "_digest" in named:
            attrs = op.host.module(named["_digest"]).parameters()
        else:
            attrs = _constants(op, args[count : count + len(op.attrs)])
        node = _node(op.spec, attrs)
        if "_saved" in named:
            _refuse_sharing(op, named["_state"], (attrs, named["name"]))
        if named.get("_saved"):
            node.attribute.append(onnx.helper.make_attribute(onnx_op.STATE_ATTR, named["_saved"]))
        groups = [each(it, _caster(onnx_op, at), ir.Value) for at, it in enumerate(args[:count])]
        inputs = flat(onnx_op.arrange(groups, named.get("_key")))
        lengths = [len(flat([it])) for it in groups]
        outputs = _record(node, inputs, onnx_op.count_outputs(tuple(attrs), lengths))
        is_list = any(isinstance(it.type, torch.ListType) for it in op.outputs)
        return outputs if is_list or len(outputs) > 1 else outputs[0]

    return translate


def _refuse_sharing(op: Op, token: Any, state: Any) -> None:
    """A token is one value of the graph, however many calls take it."""
    seen = token.meta.setdefault(f"{DOMAIN}.{op.name}", [])
    if state in seen:
        raise ValueError(
            f"op {op.spec.name}: two of its calls share a state, but in ONNX each node has its own."
            " Give each call its own module, or its own `name`"
        )
    seen.append(state)


def _constants(op: Op, attrs: Sequence[Any]) -> list[Any]:
    """Attrs as the exporter gives them, in the form that the extension takes."""
    for attr, value in zip(op.attrs, attrs, strict=True):
        if any(isinstance(it, ir.Value) for it in flat([value])):
            raise ValueError(
                f"op {op.spec.name}: attr `{attr.name}` depends on a dynamic size, but the attrs of"
                " an ONNX node are constants"
            )
    return list(each(list(attrs), lambda it: it.numpy().name, ir.DataType))


def _caster(onnx_op: Any, position: int) -> Callable[[Any], Any]:
    def cast(value: Any) -> Any:
        due = onnx_op.input_dtype(position, value.dtype)
        return value if due == value.dtype else script.opset18.Cast(value, to=due)

    return cast


def _record(node: Any, inputs: list[Any], outputs: int) -> list[Any]:
    """The exporter records only nodes that have a schema, so each gets one that just fits it."""
    names = [f"_{index}" for index in range(len(inputs) + outputs)]
    optional = onnx.defs.OpSchema.FormalParameterOption.Optional
    args = [onnx.defs.OpSchema.FormalParameter(it, it, param_option=optional) for it in names]
    schema = onnx.defs.OpSchema(
        node.op_type,
        DOMAIN,
        VERSION,
        inputs=args[: len(inputs)],
        outputs=args[len(inputs) :],
        type_constraints=[(it, ["tensor(float)"], "") for it in names],
    )
    opset = script.values.Opset(DOMAIN, VERSION)
    made = script.values.Op(opset, node.op_type, schema)(*inputs)
    results = list(made) if isinstance(made, Sequence) else [made]
    for attr in node.attribute:
        results[0].producer().attributes[attr.name] = ir.serde.deserialize_attribute(attr)
    return results
