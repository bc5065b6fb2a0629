# fmt: off
"""What graphs have beside their ops. Opwright writes this file."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from types import GenericAlias
from typing import Any, Generic, Self, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypeVar, disjoint_base

_T_co = TypeVar("_T_co", bound=np.generic, covariant=True, default=Any)
_T = TypeVar("_T", bound=np.generic)
_U = TypeVar("_U", bound=np.generic)
_Key = TypeVar("_Key")
_Bools: TypeAlias = bool | Sequence[_Bools]
_Ints: TypeAlias = int | Sequence[_Ints]
_Floats: TypeAlias = float | Sequence[_Floats]
_Fetches: TypeAlias = Output | Node | str | Sequence[_Fetches] | Mapping[Any, _Fetches]
_Feeds: TypeAlias = Mapping[Any, ArrayLike] | None

@final
class Node:
    """One node of a graph."""

    @property
    def name(self) -> str: ...
    @property
    def op(self) -> str: ...
    @property
    def outputs(self) -> list[Output]: ...

@final
class Output(Generic[_T_co]):
    """One tensor of a graph."""

    @property
    def node(self) -> Node: ...
    @property
    def name(self) -> str: ...
    @property
    def dtype(self) -> np.dtype[_T_co]: ...
    @property
    def shape(self) -> tuple[int | None, ...] | None:
        """What is known of its shape. `None` is an unknown size or rank."""

    @classmethod
    def __class_getitem__(cls, key: object) -> GenericAlias: ...

@disjoint_base
class GraphBase:
    def __new__(cls, graph_def: bytes | str | None = None) -> Self:
        """An empty graph, or that of a GraphDef: binary as `bytes`, or its text as `str`."""

    @overload
    def constant(
        self, value: ArrayLike, dtype: type[_T] | np.dtype[_T], name: str | None = None
    ) -> Output[_T]:
        """Adds a constant. Without `dtype`, it has the one that NumPy would give the value."""

    @overload
    def constant(  # type: ignore[overload-overlap, unused-ignore]
        self, value: NDArray[_T] | _T, dtype: None = None, name: str | None = None
    ) -> Output[_T]: ...
    @overload
    def constant(  # type: ignore[overload-overlap, unused-ignore]
        self, value: _Bools, dtype: None = None, name: str | None = None
    ) -> Output[np.bool]: ...
    @overload
    def constant(  # type: ignore[overload-overlap, unused-ignore]
        self, value: _Ints, dtype: None = None, name: str | None = None
    ) -> Output[np.int64]: ...
    @overload
    def constant(
        self, value: _Floats, dtype: None = None, name: str | None = None
    ) -> Output[np.float64]: ...
    @overload
    def constant(
        self, value: ArrayLike, dtype: str | type | None = None, name: str | None = None
    ) -> Output: ...
    def control_dependencies(self, nodes: Iterable[Node | Output]) -> AbstractContextManager[None]:
        """Makes the nodes that this thread adds within a `with` block run after these."""

    def device(self, name: str) -> AbstractContextManager[None]:
        """Asks for a device for the nodes that this thread adds within a `with` block."""

    @property
    def nodes(self) -> list[Node]:
        """Its nodes, each after those that it depends on."""

    def node(self, name: str) -> Node:
        """The node with this name."""

    def output(self, name: str) -> Output:
        """The tensor called `node:index` or `node:output`."""

    def to_bytes(self, producer: int | None = None) -> bytes:
        """The graph as a binary GraphDef. `producer` is the version that it claims."""

    def to_text(self, producer: int | None = None) -> str:
        """The graph as a GraphDef in protobuf's text format."""

    def to_dot(self) -> str:
        """The graph in Graphviz's language, with its dtypes and shapes."""

@final
class Session:
    """Runs a graph, and owns the state of its kernels and variables. Threads may share it."""

    def __new__(cls, graph: GraphBase) -> Self: ...
    @overload
    def run(self, fetches: Output[_T], feed_dict: _Feeds = None) -> NDArray[_T]:
        """Runs what `fetches` need, and returns their values in the same form.

        Args:
            fetches: A tensor, a node (which gives `None`), the name of either, or lists, tuples
                and dicts of those.
            feed_dict: Values for tensors, or for their names. What only makes those is not run.
        """

    @overload
    def run(self, fetches: Node, feed_dict: _Feeds = None) -> None: ...
    @overload
    def run(
        self, fetches: tuple[Output[_T], Output[_U]], feed_dict: _Feeds = None
    ) -> tuple[NDArray[_T], NDArray[_U]]: ...
    @overload
    def run(self, fetches: list[Output[_T]], feed_dict: _Feeds = None) -> list[NDArray[_T]]: ...
    @overload
    def run(
        self, fetches: dict[_Key, Output[_T]], feed_dict: _Feeds = None
    ) -> dict[_Key, NDArray[_T]]: ...
    @overload
    def run(self, fetches: _Fetches, feed_dict: _Feeds = None) -> Any: ...
    def placement(self) -> dict[str, str]:
        """The device of each node, by the node's name."""

    def close(self) -> None:
        """Frees its kernels and variables."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
