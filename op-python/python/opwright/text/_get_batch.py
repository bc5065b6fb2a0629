"""The two ways to make `Batches`."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal

from numpy.typing import ArrayLike

from .. import ops
from ._batches import Batches
from ._fields import Data, Extras, Field, Source, Target, checked_path, field_attrs
from ._wpm import WpmEncoder


def get_batch(
    fpath1: Data,
    fpath2: Data | None,
    maxlen1: int | None,
    maxlen2: int | None,
    vocab_fpath: str | PathLike[str] | Iterable[str] | None,
    batch_size: int,
    shuffle: bool = False,
    *,
    repeat: bool = False,
    seed: int = 0,
    extras: Sequence[Field | ArrayLike] = (),
    tokens: Literal["words", "chars"]
    | WpmEncoder
    | tuple[str | WpmEncoder, str | WpmEncoder] = "words",
    markers: bool = True,
    pad_id: int | None = None,
    pad_to_maxlen: bool = False,
    drop_remainder: bool = False,
    num_shards: int = 1,
    shard_id: int = 0,
    bucket_by_length: bool = False,
    encoding: str = "utf-8",
    separator: str | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> tuple[Batches, int, int]:
    """Reads parallel text, and returns `(batches, num_batches, num_samples)`.

    A batch is `((x, x_seqlens, sents1), (decoder_input, y, y_seqlens, sents2))`, followed by a
    tuple of the `extras` if there are any. `x` is the source and `</s>`, `decoder_input` is `<s>`
    and the target, and `y` is the target and `</s>`.

    Args:
        fpath1: The source: a file with a sentence a line, a `Column`, or a list of sentences.
        fpath2: The target, likewise. With `None`, the source stands in for it.
        maxlen1: A sample is dropped if its row of `x` would be longer. `None` keeps all.
        maxlen2: The same for `y`.
        vocab_fpath: A file with a token a line, or a list of tokens. A list without `<pad>`,
            `<unk>`, `<s>` and `</s>` gets them as its first four. An encoder needs none.
        batch_size: Samples a batch, in each shard.
        shuffle: Whether each pass takes the samples in a new random order.
        repeat: Whether iteration never ends, with each last batch filled from the next pass.
        seed: Fixes the order of each pass, and the draws of an encoder's `merge_prob`. All
            shards need the same.
        extras: Further fields with a row for each sample: `Labels`, `Scores`, `IdLists`, `Texts`
            or ready-made arrays.
        tokens: Whether sentences are split at white space or into characters; or a `WpmEncoder`,
            which cuts raw text; or one of those for each side.
        markers: Whether `<s>` and `</s>` are added.
        pad_id: What rows are padded with. By default it is 0, and token 0 must be `<pad>`. An
            encoder pads with its `<pad>`, or else with its `</s>`.
        pad_to_maxlen: Whether rows are padded to the maximum lengths, not to the batch's longest.
        drop_remainder: Whether a pass ends before a step at which any shard's batch would be short.
        num_shards: How many workers or devices share each pass.
        shard_id: This one, from 0.
        bucket_by_length: Whether each batch takes samples of about one length, to save padding.
        encoding: The encoding of the files, other than the vocabulary.
        separator: What stands between the cells of a table, where the file leaves that in doubt.
        header: Whether tables, and files of labels or scores, have a row of names. Likewise.
        decimal: The decimal mark, likewise.
    """
    if pad_to_maxlen and None in (maxlen1, maxlen2):
        raise ValueError("`pad_to_maxlen` needs both `maxlen1` and `maxlen2`")
    is_file = isinstance(vocab_fpath, str | PathLike)
    source, target = (tokens, tokens) if isinstance(tokens, str | WpmEncoder) else tokens
    return _make(
        [Source(fpath1)] if fpath2 is None else [Source(fpath1), Target(fpath2)],
        extras,
        vocab_file=checked_path(vocab_fpath) if is_file else None,
        vocab=None if is_file else vocab_fpath,
        maxlen1=maxlen1,
        maxlen2=maxlen2,
        batch_size=batch_size,
        shuffle=shuffle,
        repeat=repeat,
        seed=seed,
        **_token_attrs(source, 1),
        **_token_attrs(target, 2),
        markers=markers,
        pad_id=pad_id,
        pad_to_maxlen=pad_to_maxlen,
        drop_remainder=drop_remainder,
        num_shards=num_shards,
        shard_id=shard_id,
        bucket_by_length=bucket_by_length,
        encoding=encoding,
        separator=separator,
        header=header,
        decimal=decimal,
    )


def _token_attrs(tokens: str | WpmEncoder, side: int) -> dict[str, Any]:
    if not isinstance(tokens, WpmEncoder):
        return {f"tokens{side}": tokens}
    attrs = {"tokens": "pieces", "pieces": tokens.vocab, "merge_prob": tokens.merge_prob}
    return {f"{name}{side}": value for name, value in attrs.items()}


def batch_arrays(
    arrays: Sequence[Field | ArrayLike],
    batch_size: int,
    shuffle: bool = False,
    *,
    repeat: bool = False,
    seed: int = 0,
    drop_remainder: bool = False,
    num_shards: int = 1,
    shard_id: int = 0,
    bucket_by_length: bool = False,
    encoding: str = "utf-8",
    separator: str | None = None,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> tuple[Batches, int, int]:
    """`get_batch` without sentences: a batch is a tuple with the same rows of each of `arrays`.

    `bucket_by_length` goes by the `IdLists`.
    """
    attrs = dict(locals())
    return _make([], attrs.pop("arrays"), **attrs)


def _make(
    sides: list[Field], extras: Sequence[Field | ArrayLike], **attrs: Any
) -> tuple[Batches, int, int]:
    attrs["header"] = {None: "auto", True: "yes", False: "no"}.get(attrs["header"], attrs["header"])
    picks = Extras(extras)
    fields = [*sides, *(extra for extra in extras if isinstance(extra, Field))]
    op = ops.TextBatch(num_rows=picks.num_rows, **field_attrs(fields), **attrs)
    batches = Batches(op, picks, has_text=bool(sides))
    if not batches.num_batches:
        message = f"there are no batches; {batches.num_dropped} samples were dropped as too long"
        warnings.warn(message, stacklevel=3)
    return batches, batches.num_batches, batches.num_samples
