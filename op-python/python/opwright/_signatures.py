# fmt: off
"""The Python names of each op. Opwright writes this file from the specs.

To refresh it: OPWRIGHT_REFRESH=1 cargo test python_files
"""

from . import _native, ops  # type: ignore[attr-defined, unused-ignore]
from ._calls import Op

_SPECS = _native.specs("edbeb0895b62874e")

OPS: dict[str, Op] = {
    "Add": Op(_SPECS["Add"], ops.add, inputs=["x", "y"], attrs=[], results=["z"]),
    "AddV2": Op(_SPECS["AddV2"], ops.add_v2, inputs=["x", "y"], attrs=[], results=["z"]),
    "AllCandidateSampler": Op(
        _SPECS["AllCandidateSampler"],
        ops.all_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
    ),
    "Cast": Op(
        _SPECS["Cast"],
        ops.cast,
        inputs=["x"],
        attrs=["DstT", "Truncate"],
        results=["y"],
    ),
    "ComputeAccidentalHits": Op(
        _SPECS["ComputeAccidentalHits"],
        ops.compute_accidental_hits,
        inputs=["true_classes", "sampled_candidates"],
        attrs=["num_true", "seed", "seed2"],
        results=["indices", "ids", "weights"],
    ),
    "FixedUnigramCandidateSampler": Op(
        _SPECS["FixedUnigramCandidateSampler"],
        ops.fixed_unigram_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "range_max", "vocab_file", "distortion", "num_reserved_ids", "num_shards", "shard", "unigrams", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
    ),
    "LearnedUnigramCandidateSampler": Op(
        _SPECS["LearnedUnigramCandidateSampler"],
        ops.learned_unigram_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "range_max", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
        has_state=True,
    ),
    "LogUniformCandidateSampler": Op(
        _SPECS["LogUniformCandidateSampler"],
        ops.log_uniform_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "range_max", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
    ),
    "Maximum": Op(_SPECS["Maximum"], ops.maximum, inputs=["x", "y"], attrs=[], results=["z"]),
    "Mul": Op(_SPECS["Mul"], ops.mul, inputs=["x", "y"], attrs=[], results=["z"]),
    "NegTrain": Op(
        _SPECS["NegTrain"],
        ops.neg_train,
        inputs=["w_in", "w_out", "examples", "labels", "lr"],
        attrs=["vocab_count", "num_negative_samples", "seed", "seed2"],
        results=[],
        refs=["w_in", "w_out"],
    ),
    "RealDiv": Op(_SPECS["RealDiv"], ops.real_div, inputs=["x", "y"], attrs=[], results=["z"]),
    "Skipgram": Op(
        _SPECS["Skipgram"],
        ops.skipgram,
        inputs=[],
        attrs=["filename", "batch_size", "window_size", "min_count", "subsample", "seed", "seed2"],
        results=["vocab_word", "vocab_freq", "words_per_epoch", "current_epoch", "total_words_processed", "examples", "labels"],
        has_state=True,
    ),
    "Sub": Op(_SPECS["Sub"], ops.sub, inputs=["x", "y"], attrs=[], results=["z"]),
    "TextBatch": Op(
        _SPECS["TextBatch"],
        ops.text_batch,
        inputs=["seek"],
        attrs=["batch_size", "files", "vocab_file", "maxlen1", "maxlen2", "shuffle", "repeat", "seed", "fields", "columns", "lines", "line_counts", "num_rows", "vocab", "tokens1", "tokens2", "markers", "pad_id", "pad_to_maxlen", "drop_remainder", "num_shards", "shard_id", "encoding", "separator", "header", "decimal", "pieces1", "pieces2", "merge_prob1", "merge_prob2", "bucket_by_length"],
        results=["x", "x_seqlens", "sents1", "decoder_input", "y", "y_seqlens", "sents2", "rows", "labels", "scores", "id_lists", "id_list_lens", "texts", "counts"],
        has_state=True,
    ),
    "ThreadUnsafeUnigramCandidateSampler": Op(
        _SPECS["ThreadUnsafeUnigramCandidateSampler"],
        ops.thread_unsafe_unigram_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "range_max", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
        has_state=True,
    ),
    "UniformCandidateSampler": Op(
        _SPECS["UniformCandidateSampler"],
        ops.uniform_candidate_sampler,
        inputs=["true_classes"],
        attrs=["num_true", "num_sampled", "unique", "range_max", "seed", "seed2"],
        results=["sampled_candidates", "true_expected_count", "sampled_expected_count"],
    ),
    "Word2vecStep": Op(
        _SPECS["Word2vecStep"],
        ops.word2vec_step,
        inputs=["w_in", "w_out", "words", "lr"],
        attrs=["vocab_count", "model", "window", "negative", "subsample", "exponent", "threads", "seed", "seed2"],
        results=["loss", "terms", "words_seen"],
        refs=["w_in", "w_out"],
    ),
    "WpmDecode": Op(
        _SPECS["WpmDecode"],
        ops.wpm_decode,
        inputs=["ids", "row_splits"],
        attrs=["vocab_file", "vocab", "threads"],
        results=["text"],
    ),
    "WpmEncode": Op(
        _SPECS["WpmEncode"],
        ops.wpm_encode,
        inputs=["text"],
        attrs=["vocab_file", "merge_prob", "seed", "seed2", "vocab", "threads"],
        results=["ids", "row_splits"],
    ),
    "WpmPad": Op(
        _SPECS["WpmPad"],
        ops.wpm_pad,
        inputs=["ids", "row_splits"],
        attrs=["max_length", "bos_id", "eos_id", "append_eos"],
        results=["padded_ids", "labels", "paddings"],
    ),
}
