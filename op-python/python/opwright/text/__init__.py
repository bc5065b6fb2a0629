"""Text for sequence models: word pieces, TFRecord shards of them, and padded batches."""

from ._batches import Batches
from ._fields import Column, IdLists, Labels, Scores, Texts
from ._get_batch import batch_arrays, get_batch
from ._records import Records, write_records
from ._wpm import Padded, Rows, WpmEncoder

__all__ = [
    "Batches",
    "Column",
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
    "write_records",
]
