# fmt: off
"""Graphs of the ops. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from collections import namedtuple

from . import _native
from ._graph import GraphBase, Node, Output, Session

_SPECS = _native.specs("edbeb0895b62874e")
_PRIMITIVES = _native._graphs.PRIMITIVES

__all__ = [
    "AllCandidateSamplerOutputs",
    "ComputeAccidentalHitsOutputs",
    "FixedUnigramCandidateSamplerOutputs",
    "Graph",
    "LearnedUnigramCandidateSamplerOutputs",
    "LogUniformCandidateSamplerOutputs",
    "Node",
    "Output",
    "Session",
    "SkipgramOutputs",
    "TextBatchOutputs",
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    "UniformCandidateSamplerOutputs",
    "Word2vecStepOutputs",
    "WpmEncodeOutputs",
    "WpmPadOutputs",
]


AllCandidateSamplerOutputs = namedtuple(
    "AllCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


ComputeAccidentalHitsOutputs = namedtuple(
    "ComputeAccidentalHitsOutputs",
    ["indices", "ids", "weights"],
)


FixedUnigramCandidateSamplerOutputs = namedtuple(
    "FixedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


LearnedUnigramCandidateSamplerOutputs = namedtuple(
    "LearnedUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


LogUniformCandidateSamplerOutputs = namedtuple(
    "LogUniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


SkipgramOutputs = namedtuple(
    "SkipgramOutputs",
    ["vocab_word", "vocab_freq", "words_per_epoch", "current_epoch", "total_words_processed", "examples", "labels"],
)


TextBatchOutputs = namedtuple(
    "TextBatchOutputs",
    ["x", "x_seqlens", "sents1", "decoder_input", "y", "y_seqlens", "sents2", "rows", "labels", "scores", "id_lists", "id_list_lens", "texts", "counts"],
)


ThreadUnsafeUnigramCandidateSamplerOutputs = namedtuple(
    "ThreadUnsafeUnigramCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


UniformCandidateSamplerOutputs = namedtuple(
    "UniformCandidateSamplerOutputs",
    ["sampled_candidates", "true_expected_count", "sampled_expected_count"],
)


Word2vecStepOutputs = namedtuple("Word2vecStepOutputs", ["loss", "terms", "words_seen"])


WpmEncodeOutputs = namedtuple("WpmEncodeOutputs", ["ids", "row_splits"])


WpmPadOutputs = namedtuple("WpmPadOutputs", ["padded_ids", "labels", "paddings"])


class Graph(GraphBase):
    """A graph, with a method that adds a node for each op.

    `Graph(graph_def)` reads a GraphDef: binary as `bytes`, or its text as `str`.
    """

    def assign(self, ref, value, validate_shape=True, use_locking=True, name=None):
        """Gives a variable a value.

        Args:
            ref: `Ref(T)`.
                Gives `T`: `type`.
            value: `T`.
            validate_shape: `bool`, default `true`. Whether the value must have the variable's shape.
            use_locking: `bool`, default `true`. Has no effect here, since an update always holds the variable's lock.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output_ref: `Ref(T)`. The same variable, for nodes that must run afterwards.
        """
        return self._add(_PRIMITIVES["Assign"], name, ref, value, validate_shape, use_locking)

    def const(self, value, dtype, name=None):
        """A constant. `Graph.constant` is the convenient way to one.

        Args:
            value: `tensor`.
            dtype: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """
        return self._add(_PRIMITIVES["Const"], name, value, dtype)

    def identity(self, input, name=None):
        """Passes a tensor on. Of a variable, it takes the value at that moment.

        Args:
            input: `T[..shape]`.
                Gives `T`: `type`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `T[..shape]`.
        """
        return self._add(_PRIMITIVES["Identity"], name, input)

    def no_op(self, name=None):
        """Does nothing. With control dependencies, it gives several nodes one name.

        Args:
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(_PRIMITIVES["NoOp"], name)

    def placeholder(self, dtype, shape=None, name=None):
        """A tensor that each run must be given.

        Args:
            dtype: `type`.
            shape: `shape`, default `{ unknown_rank: true }`. What is known of the shape of the values that it will be fed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            output: `dtype`.
        """
        return self._add(_PRIMITIVES["Placeholder"], name, dtype, shape)

    def variable_v2(self, shape, dtype, container="", shared_name="", name=None):
        """A tensor that a session keeps from run to run. It has no value until `Assign` gives it one.

        Stateful: equal calls may give different results.

        Args:
            shape: `shape`.
            dtype: `type`.
            container: `string`, default `''`. Sets variables with the same `shared_name` apart.
            shared_name: `string`, default `''`. Variables with the same one share their value. By default, the node's name.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            ref: `Ref(dtype)`.
        """
        return self._add(_PRIMITIVES["VariableV2"], name, shape, dtype, container, shared_name)

    def add(self, x, y, name=None):
        """Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["Add"], name, x, y)

    def add_v2(self, x, y, name=None):
        """Computes `x + y`, broadcasting as NumPy does. Integers wrap.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["AddV2"], name, x, y)

    def all_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Returns every class from 0 to `num_sampled - 1`, each with an expected count of 1.

        With it a sampled loss becomes the full loss, which is useful in tests.

        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            true_classes: `int64[batch, num_true] in 0..num_sampled`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Has no effect, since the classes always differ.
            seed: `int`, default `0`. Has no effect.
            seed2: `int`, default `0`. Has no effect.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return AllCandidateSamplerOutputs._make(self._add(
            _SPECS["AllCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            seed,
            seed2,
        ))

    def cast(self, x, DstT, Truncate=False, name=None):
        """Converts each element to another dtype.

        Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
        as 0. A complex number gives its real part, and whatever is not 0 is true.

        Args:
            x: `SrcT[..batch]`.
                Gives `SrcT`: `type`.
            DstT: `type`.
            Truncate: `bool`, default `false`. Whether a float that loses precision is cut toward zero, not rounded.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            y: `DstT[..batch]`.
        """
        return self._add(_SPECS["Cast"], name, x, DstT, Truncate)

    def compute_accidental_hits(
        self,
        true_classes,
        sampled_candidates,
        num_true,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Finds the sampled candidates that are true classes, so that a loss can leave them out.

        There is one hit for each true class and each position that holds it, in that order.

        Requires `batch <= 2147483647 && num_sampled <= 2147483647`.

        Args:
            true_classes: `int64[batch, num_true]`. The right classes of each example.
            sampled_candidates: `int64[num_sampled]`. The classes that a sampler drew.
            num_true: `int`. True classes an example.
            seed: `int`, default `0`. Has no effect.
            seed2: `int`, default `0`. Has no effect.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            indices: `int32[?hits]`. Each hit's row in `true_classes`.
            ids: `int64[?hits]`. Each hit's position in `sampled_candidates`.
            weights: `float[?hits]`. The lowest finite float, to add to each hit's logit.
        """
        return ComputeAccidentalHitsOutputs._make(self._add(
            _SPECS["ComputeAccidentalHits"],
            name,
            true_classes,
            sampled_candidates,
            num_true,
            seed,
            seed2,
        ))

    def fixed_unigram_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        vocab_file="",
        distortion=1.0,
        num_reserved_ids=0,
        num_shards=1,
        shard=0,
        unigrams=[],  # noqa: B006
        seed=0,
        seed2=0,
        name=None,
    ):
        """Draws classes by weights that are given in a list or in a file.

        The reserved ids come first and the weights follow. A shard takes every `num_shards`th of
        those, and its classes are positions within the shard, so `range_max` is the shard's size.

        Requires `!unique || num_sampled <= range_max`.
        Requires `(len(vocab_file) > 0) != (len(unigrams) > 0)`.
        Requires `range_max <= 2147483647`.
        Requires `distortion > -inf && distortion < inf`.
        Requires `num_reserved_ids >= 0`.
        Requires `shard < num_shards`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
            range_max: `int >= 1`. Classes lie in `[0, range_max)`.
            vocab_file: `string`, default `''`. A file with a class a line, whose last field is the weight. Blank lines and a
                header take no id.
            distortion: `float`, default `1.0`. The power that weights are raised to. At 0 all are equal, zero weights included.
            num_reserved_ids: `int`, default `0`. Ids before the first weight, which have weight 0.
            num_shards: `int >= 1`, default `1`. Parts that the classes are dealt into.
            shard: `int >= 0`, default `0`. The part that this sampler draws from.
            unigrams: `list(float)`, default `[]`. The weights, in place of `vocab_file`.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return FixedUnigramCandidateSamplerOutputs._make(self._add(
            _SPECS["FixedUnigramCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            range_max,
            vocab_file,
            distortion,
            num_reserved_ids,
            num_shards,
            shard,
            unigrams,
            seed,
            seed2,
        ))

    def learned_unigram_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Draws classes as often as they have been true so far.

        Every count starts at 1. Each call draws first and counts its true classes after, until the
        counts add up to 2^31 - 1.

        Requires `!unique || num_sampled <= range_max`.
        Requires `range_max <= 1073741824`.
        Random: each call draws anew, or takes the next draws of its seeds.
        Stateful: equal calls may give different results.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
            range_max: `int >= 1`. Classes lie in `[0, range_max)`.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return LearnedUnigramCandidateSamplerOutputs._make(self._add(
            _SPECS["LearnedUnigramCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        ))

    def log_uniform_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Draws classes by Zipf's law, for ids that are sorted by falling frequency.

        Class `c` has probability `ln((c + 2) / (c + 1)) / ln(range_max + 1)`.

        Requires `!unique || num_sampled <= range_max`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
            range_max: `int >= 1`. Classes lie in `[0, range_max)`.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return LogUniformCandidateSamplerOutputs._make(self._add(
            _SPECS["LogUniformCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        ))

    def maximum(self, x, y, name=None):
        """Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["Maximum"], name, x, y)

    def mul(self, x, y, name=None):
        """Computes `x * y`, broadcasting as NumPy does. Integers wrap.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["Mul"], name, x, y)

    def neg_train(
        self,
        w_in,
        w_out,
        examples,
        labels,
        lr,
        vocab_count,
        num_negative_samples,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Takes one step of skip-gram training with negative sampling for each pair, in order.

        Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.

        Requires `len(vocab_count) >= 1 && len(vocab_count) <= 2147483647`.
        Requires `num_negative_samples >= 0 && num_negative_samples <= 1048576`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            examples: `int32[batch] in 0..len(vocab_count)`. The centre word of each pair.
            labels: `int32[batch] in 0..len(vocab_count)`. Its neighbour.
            lr: `float[]`. The learning rate.
            vocab_count: `list(int)`. How often each word occurs.
            num_negative_samples: `int`. Negatives a pair.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            The node.
        """
        return self._add(
            _SPECS["NegTrain"],
            name,
            w_in,
            w_out,
            examples,
            labels,
            lr,
            vocab_count,
            num_negative_samples,
            seed,
            seed2,
        )

    def real_div(self, x, y, name=None):
        """Computes `x / y`, broadcasting as NumPy does.

        As in TensorFlow, the spec allows integers, but there is no kernel for them.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["RealDiv"], name, x, y)

    def skipgram(
        self,
        filename,
        batch_size,
        window_size=5,
        min_count=5,
        subsample=0.001,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Reads a corpus, and returns batches of (word, neighbour) pairs from it without end.

        Words are split at ASCII white space, and line ends are no different from spaces. Words are
        numbered by falling count, ties by first appearance. Id 0 is `UNK`, which stands for all
        words under `min_count`. Pairs are made 3000 ahead, and the two counters include those.

        Requires `batch_size >= 0`.
        Requires `window_size >= 1 && window_size <= 2147483647`.
        Requires `subsample >= 0`.
        Stateful: equal calls may give different results.

        Args:
            filename: `string`. The corpus: a text file of at least `10 * window_size` words, perhaps compressed.
            batch_size: `int`. Pairs a call.
            window_size: `int`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
            min_count: `int`, default `5`. Words that occur less often become `UNK`.
            subsample: `float`, default `0.001`. A word whose share of the corpus is `f` is kept with probability
                `sqrt(subsample / f) + subsample / f`. At 0, all are kept.
            seed: `int`, default `0`. With `seed2`, picks the random stream. Two zeros give TensorFlow's, in every run.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            vocab_word: `string[?vocab]`. Each id's word.
            vocab_freq: `int32[?vocab]`. How often each id occurs in the corpus.
            words_per_epoch: `int64[]`. The length of the corpus, in words.
            current_epoch: `int32[]`. How many times the corpus has been read to its end.
            total_words_processed: `int64[]`. Words that have been the centre of a window. Those that
                subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
            examples: `int32[batch_size]`. The centre word of each pair.
            labels: `int32[batch_size]`. Its neighbour.
        """
        return SkipgramOutputs._make(self._add(
            _SPECS["Skipgram"],
            name,
            filename,
            batch_size,
            window_size,
            min_count,
            subsample,
            seed,
            seed2,
        ))

    def sub(self, x, y, name=None):
        """Computes `x - y`, broadcasting as NumPy does. Integers wrap.

        Args:
            x: `T[..a]`.
                Gives `T`: `{bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}`.
            y: `T[..b]`.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            z: `T[..broadcast(a, b)]`.
        """
        return self._add(_SPECS["Sub"], name, x, y)

    def text_batch(
        self,
        seek,
        batch_size,
        files=[],  # noqa: B006
        vocab_file="",
        maxlen1=2147483647,
        maxlen2=2147483647,
        shuffle=False,
        repeat=False,
        seed=0,
        fields=["source", "target"],  # noqa: B006
        columns=[],  # noqa: B006
        lines=[],  # noqa: B006
        line_counts=[],  # noqa: B006
        num_rows=-1,
        vocab=[],  # noqa: B006
        tokens1="words",
        tokens2="words",
        markers=True,
        pad_id=-1,
        pad_to_maxlen=False,
        drop_remainder=False,
        num_shards=1,
        shard_id=0,
        encoding="utf-8",
        separator="",
        header="auto",
        decimal="",
        pieces1=[],  # noqa: B006
        pieces2=[],  # noqa: B006
        merge_prob1=1.0,
        merge_prob2=1.0,
        bucket_by_length=False,
        name=None,
    ):
        """Reads aligned sentences, and returns padded batches of their token ids, pass after pass.

        A sample is one row of every field. A field is the lines of a file, a column of a CSV or TSV
        file, or part of `lines`. Without a target, the source stands in for it. The outputs for
        the further fields have a leading dim over the fields of their kind.

        Requires `merge_prob1 >= 0 && merge_prob1 <= 1 && merge_prob2 >= 0 && merge_prob2 <= 1`.
        Requires `len(files) == len(fields) || len(files) == 0`.
        Requires `len(columns) == len(files) || len(columns) == 0`.
        Requires `len(vocab_file) == 0 || len(vocab) == 0`.
        Requires `!repeat || batch_size <= 1048576`.
        Requires `!pad_to_maxlen || maxlen1 <= 1048576 && maxlen2 <= 1048576`.
        Requires `num_rows <= 2147483647 && pad_id <= 2147483647`.
        Requires `shard_id < num_shards && num_shards <= 1048576`.
        Requires `seek_len == 0 || seek_len == 2`.
        Stateful: equal calls may give different results.

        Args:
            seek: `int64[seek_len] in 0..`. Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.
            batch_size: `int >= 1`. Samples a batch, in each shard.
            files: `list(string)`, default `[]`. Each field's file, or `''` if it is part of `lines`.
            vocab_file: `string`, default `''`. A token a line, perhaps followed by a score. A token's id is its position. The
                tokens `<unk>`, `<s>` and `</s>` must be there.
            maxlen1: `int >= 0`, default `2147483647`. A sample is dropped if its row of `x` would be longer.
            maxlen2: `int >= 0`, default `2147483647`. A sample is dropped if its row of `y` would be longer.
            shuffle: `bool`, default `false`. Whether each pass takes the samples in a new random order.
            repeat: `bool`, default `false`. Whether the last batch of a pass is filled from the next pass, rather than short.
            seed: `int`, default `0`. Fixes the order of each pass. All shards need the same.
            fields: `list({'source', 'target', 'label', 'score', 'ids', 'text'})`, default `['source', 'target']`. What each field holds.
            columns: `list(string)`, default `[]`. Empty, or for each field `''` or its column: a name in the header, or `#0` for the
                first column of a table without a header.
            lines: `list(string)`, default `[]`. The rows of the fields without a file, one field after another.
            line_counts: `list(int)`, default `[]`. How many of `lines` each of those fields has.
            num_rows: `int >= -1`, default `-1`. How many rows there must be, or -1. Without fields, this many are batched.
            vocab: `list(string)`, default `[]`. The tokens, in place of `vocab_file`. If `<pad>`, `<unk>`, `<s>` and `</s>` are all
                missing, they are put first.
            tokens1: `{'words', 'chars', 'pieces'}`, default `'words'`. Whether the source is split at white space, into characters, or into word pieces.
            tokens2: `{'words', 'chars', 'pieces'}`, default `'words'`. The same for the target.
            markers: `bool`, default `true`. Whether `<s>` and `</s>` are added.
            pad_id: `int >= -1`, default `-1`. What rows are padded with. At -1 it is 0, and token 0 must be `<pad>`; but word
                pieces are padded with `<pad>` wherever it stands, or else with `</s>`.
            pad_to_maxlen: `bool`, default `false`. Whether rows are padded to `maxlen1` and `maxlen2`, not to the batch's longest.
            drop_remainder: `bool`, default `false`. Whether a pass ends before a step at which any shard's batch would be short.
            num_shards: `int >= 1`, default `1`. How many workers or devices share each pass.
            shard_id: `int >= 0`, default `0`. This one, which takes every `num_shards`th sample.
            encoding: `string`, default `'utf-8'`. The encoding of `files`.
            separator: `string`, default `''`. What stands between the cells of a table, or `''` to settle that from the file.
            header: `{'auto', 'yes', 'no'}`, default `'auto'`. Whether tables, and files of labels or scores, have a row of names.
            decimal: `string`, default `''`. The decimal mark, or `''` to settle that from each file.
            pieces1: `list(string)`, default `[]`. The source's word pieces, in place of the vocabulary.
            pieces2: `list(string)`, default `[]`. The same for the target.
            merge_prob1: `float`, default `1.0`. As for `WpmEncode`. Below 1, the source is cut anew for each batch, with draws
                that `seed` fixes. A row that would then be too long gets all its merges.
            merge_prob2: `float`, default `1.0`. The same for the target.
            bucket_by_length: `bool`, default `false`. Whether each batch takes samples of about one length.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            x: `int32[?batch, ?]`. The source and `</s>`.
            x_seqlens: `int32[?batch]`. The length of each row of `x` before its padding.
            sents1: `string[?batch]`. The source sentences, trimmed.
            decoder_input: `int32[?batch, ?width]`. `<s>` and the target.
            y: `int32[?batch, ?width]`. The target and `</s>`.
            y_seqlens: `int32[?batch]`. The length of each row of `y` before its padding.
            sents2: `string[?batch]`. The target sentences, trimmed.
            rows: `int64[?batch]`. Each sample's position in the data, from 0, by which to index arrays of one's own.
            labels: `int64[?, ?batch]`. The `label` fields, which hold an integer a row.
            scores: `float[?, ?batch]`. The `score` fields, which hold a number a row.
            id_lists: `int32[?lists, ?batch, ?]`. The `ids` fields, which hold integers, padded with 0.
            id_list_lens: `int32[?lists, ?batch]`. Their lengths.
            texts: `string[?, ?batch]`. The `text` fields, trimmed.
            counts: `int64[4]`. This shard's batches and samples in a pass; then, of all the data, the samples that
                are dropped as too long, and those that are kept with a blank sentence.
        """
        return TextBatchOutputs._make(self._add(
            _SPECS["TextBatch"],
            name,
            seek,
            batch_size,
            files,
            vocab_file,
            maxlen1,
            maxlen2,
            shuffle,
            repeat,
            seed,
            fields,
            columns,
            lines,
            line_counts,
            num_rows,
            vocab,
            tokens1,
            tokens2,
            markers,
            pad_id,
            pad_to_maxlen,
            drop_remainder,
            num_shards,
            shard_id,
            encoding,
            separator,
            header,
            decimal,
            pieces1,
            pieces2,
            merge_prob1,
            merge_prob2,
            bucket_by_length,
        ))

    def thread_unsafe_unigram_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed=0,
        seed2=0,
        name=None,
    ):
        """The same as `LearnedUnigramCandidateSampler`, under TensorFlow's other name for it.

        Here it is as safe to share between threads as any op.

        Requires `!unique || num_sampled <= range_max`.
        Requires `range_max <= 1073741824`.
        Random: each call draws anew, or takes the next draws of its seeds.
        Stateful: equal calls may give different results.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
            range_max: `int >= 1`. Classes lie in `[0, range_max)`.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return ThreadUnsafeUnigramCandidateSamplerOutputs._make(self._add(
            _SPECS["ThreadUnsafeUnigramCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        ))

    def uniform_candidate_sampler(
        self,
        true_classes,
        num_true,
        num_sampled,
        unique,
        range_max,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Draws classes that are all equally likely.

        Requires `!unique || num_sampled <= range_max`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            true_classes: `int64[batch, num_true] in 0..range_max`. The right classes of each example.
            num_true: `int >= 1`. True classes an example.
            num_sampled: `int >= 1`. Classes to draw.
            unique: `bool`. Whether to draw until all classes differ. Expected counts are then estimates.
            range_max: `int >= 1`. Classes lie in `[0, range_max)`.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            sampled_candidates: `int64[num_sampled]`. The classes drawn, which the whole batch shares.
            true_expected_count: `float[batch, num_true]`. How often each true class is expected to occur in a sample.
            sampled_expected_count: `float[num_sampled]`. How often each drawn class is expected to occur in a sample.
        """
        return UniformCandidateSamplerOutputs._make(self._add(
            _SPECS["UniformCandidateSampler"],
            name,
            true_classes,
            num_true,
            num_sampled,
            unique,
            range_max,
            seed,
            seed2,
        ))

    def word2vec_step(
        self,
        w_in,
        w_out,
        words,
        lr,
        vocab_count,
        model="skipgram",
        window=5,
        negative=5,
        subsample=0.001,
        exponent=0.75,
        threads=0,
        seed=0,
        seed2=0,
        name=None,
    ):
        """Trains word vectors on a run of text, by skip-gram or CBOW with negative sampling.

        Each word that subsampling keeps is the label of one step, and its neighbours on the same
        line are the inputs, which all share that step's negatives. A set of negatives serves
        up to four steps that have no input in common. Threads update the weights
        without locks, so only a single thread gives the same weights in every run. Tables whose
        rows start on multiples of 64 bytes are quickest, and columns of zeros stay zeros.

        Requires `len(vocab_count) <= 2147483647`.
        Requires `window <= 10000`.
        Requires `negative <= 1000`.
        Requires `subsample >= 0`.
        Requires `exponent > -inf && exponent < inf`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            w_in: `Ref(float[len(vocab_count), dim])`. The words' vectors, updated in place.
            w_out: `Ref(float[len(vocab_count), dim])`. Their vectors as labels, updated in place.
            words: `int32[n] in -1..len(vocab_count)`. Word ids, with -1 between lines.
            lr: `float[2]`. The learning rate at the first word and at the last.
            vocab_count: `list(int) >= 1`. How often each word occurs.
            model: `{'skipgram', 'cbow'}`, default `'skipgram'`. Whether each neighbour predicts the label, or their mean does.
            window: `int >= 1`, default `5`. The furthest that a neighbour can be. Each word draws its own reach up to this.
            negative: `int >= 0`, default `5`. Negatives a step. One that equals the label is skipped.
            subsample: `float`, default `0.001`. As for `Skipgram`.
            exponent: `float`, default `0.75`. Negatives are drawn in proportion to their counts to this power.
            threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
            seed: `int`, default `0`. With `seed2`, fixes the draws. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            loss: `double[]`. The sum of the logistic loss over all terms.
            terms: `int64[]`. How many (input, label) and (input, negative) pairs were trained.
            words_seen: `int64[]`. How many words were read, whether or not subsampling kept them.
        """
        return Word2vecStepOutputs._make(self._add(
            _SPECS["Word2vecStep"],
            name,
            w_in,
            w_out,
            words,
            lr,
            vocab_count,
            model,
            window,
            negative,
            subsample,
            exponent,
            threads,
            seed,
            seed2,
        ))

    def wpm_decode(
        self,
        ids,
        row_splits,
        vocab_file="",
        vocab=[],  # noqa: B006
        threads=0,
        name=None,
    ):
        """Joins word pieces into sentences.

        Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
        spelled, and an id out of range as `<unk>`.

        Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
            vocab_file: `string`, default `''`. As for `WpmEncode`.
            vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
            threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            text: `string[rows]`. The sentences.
        """
        return self._add(_SPECS["WpmDecode"], name, ids, row_splits, vocab_file, vocab, threads)

    def wpm_encode(
        self,
        text,
        vocab_file="",
        merge_prob=1.0,
        seed=0,
        seed2=0,
        vocab=[],  # noqa: B006
        threads=0,
        name=None,
    ):
        """Cuts sentences into word pieces, as Lingvo's word-piece model does.

        Text is split at ASCII white space. A word starts as `▁` and its characters. Then the two
        neighbours that join to the piece with the lowest id are merged, until no two join to a
        piece. No `<s>` or `</s>` is added. A character that is no piece becomes `<unk>`, or its
        bytes if the pieces include `<0x00>` to `<0xFF>`.

        Requires `(len(vocab_file) > 0) != (len(vocab) > 0)`.
        Requires `merge_prob >= 0 && merge_prob <= 1`.
        Random: each call draws anew, or takes the next draws of its seeds.

        Args:
            text: `string[n]`. The sentences, in UTF-8.
            vocab_file: `string`, default `''`. A piece a line, perhaps followed by a score. A piece's id is its position. The
                pieces `<unk>`, `<s>`, `</s>` and `▁` must be there.
            merge_prob: `float`, default `1.0`. Before each merge, a word goes on with this probability, or else is finished.
            seed: `int`, default `0`. With `seed2`, fixes the draws, however the sentences are split among calls and
                threads. If both are 0, each call draws anew.
            seed2: `int`, default `0`. The second half of the seed.
            vocab: `list(string)`, default `[]`. The pieces, in place of `vocab_file`.
            threads: `int >= 0`, default `0`. The most threads to use, or 0 for one a core.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[n + 1]`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
        """
        return WpmEncodeOutputs._make(self._add(
            _SPECS["WpmEncode"],
            name,
            text,
            vocab_file,
            merge_prob,
            seed,
            seed2,
            vocab,
            threads,
        ))

    def wpm_pad(
        self,
        ids,
        row_splits,
        max_length,
        bos_id=1,
        eos_id=2,
        append_eos=True,
        name=None,
    ):
        """Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.

        Rows are cut to `max_length` last of all, so a long sentence loses its end mark.

        Requires `max_length <= 1048576`.
        Requires `bos_id <= 2147483647 && eos_id <= 2147483647`.

        Args:
            ids: `int32[?]`. The pieces of all sentences, end to end.
            row_splits: `int64[rows + 1] sorted`. Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
            max_length: `int >= 1`. The width of the rows.
            bos_id: `int >= 0`, default `1`. The id of `<s>`.
            eos_id: `int >= 0`, default `2`. The id of `</s>`.
            append_eos: `bool`, default `true`. Whether `eos_id` counts as each sentence's last label.
            name: The node's name. One that is taken gets a suffix.

        Returns:
            padded_ids: `int32[rows, max_length]`. `bos_id` and then the labels, padded with `eos_id`.
            labels: `int32[rows, max_length]`. The pieces, padded with `eos_id`.
            paddings: `float[rows, max_length]`. 0 over the labels, and 1 after them.
        """
        return WpmPadOutputs._make(self._add(
            _SPECS["WpmPad"],
            name,
            ids,
            row_splits,
            max_length,
            bos_id,
            eos_id,
            append_eos,
        ))
