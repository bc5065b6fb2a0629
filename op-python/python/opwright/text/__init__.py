"""Text for sequence models: word pieces, TFRecord shards of them, and padded batches."""

from ._batches import Batches
from ._counts import read_counts
from ._examples import Feature, read_records
from ._fields import Column, IdLists, Labels, Scores, Texts
from ._get_batch import batch_arrays, get_batch
from ._records import Records, write_records
from ._wpm import Padded, Rows, WpmEncoder

__all__ = [
    "Batches",
    "Column",
    "Feature",
    "IdLists",
    "Labels",
    "Padded",
    "Records",
    "Rows",
    "Scores",
    "Texts",
    "WpmEncoder",
    "batch_arrays",
    "get_batch",
    "read_counts",
    "read_records",
    "write_records",
]
