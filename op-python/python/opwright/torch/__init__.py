"""The ops as PyTorch custom ops, and the sampled losses. Needs the `torch` extra."""

from .losses import NCELoss as NCELoss
from .losses import SampledSoftmaxLoss as SampledSoftmaxLoss
from .losses import nce_loss as nce_loss
from .losses import sampled_softmax_loss as sampled_softmax_loss
from .ops import *
