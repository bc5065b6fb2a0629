//! The specs of the text ops.

opwright::register_op! {
    /// Cuts sentences into word pieces, as Lingvo's word-piece model does.
    ///
    /// Text is split at ASCII white space. A word starts as `▁` and its characters. Then the two
    /// neighbours that join to the piece with the lowest id are merged, until no two join to a
    /// piece. No `<s>` or `</s>` is added. A character that is no piece becomes `<unk>`, or its
    /// bytes if the pieces include `<0x00>` to `<0xFF>`.
    ///
    /// text: The sentences, in UTF-8.
    /// ids: The pieces of all sentences, end to end.
    /// row_splits: Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
    /// vocab_file: A piece a line, perhaps followed by a score. A piece's id is its position. The
    ///   pieces `<unk>`, `<s>`, `</s>` and `▁` must be there.
    /// merge_prob: Before each merge, a word goes on with this probability, or else is finished.
    /// seed: With `seed2`, fixes the draws, however the sentences are split among calls and
    ///   threads. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    /// vocab: The pieces, in place of `vocab_file`.
    /// threads: The most threads to use, or 0 for one a core.
    REGISTER_OP("WpmEncode")
        .Input("text: string[n]")
        .Output("ids: int32[?]")
        .Output("row_splits: int64[n + 1]")
        .Attr("vocab_file: string = ''")
        .Attr("merge_prob: float = 1.0")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Attr("vocab: list(string) = []")
        .Attr("threads: int >= 0 = 0")
        .Require("(len(vocab_file) > 0) != (len(vocab) > 0)")
        .Require("merge_prob >= 0 && merge_prob <= 1")
        .SetIsRandom();

    /// Joins word pieces into sentences.
    ///
    /// Each `▁` becomes a space, and the ends are trimmed. Special pieces appear as they are
    /// spelled, and an id out of range as `<unk>`.
    ///
    /// ids: The pieces of all sentences, end to end.
    /// row_splits: Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
    /// text: The sentences.
    /// vocab_file: As for `WpmEncode`.
    /// vocab: The pieces, in place of `vocab_file`.
    /// threads: The most threads to use, or 0 for one a core.
    REGISTER_OP("WpmDecode")
        .Input("ids: int32[?]")
        .Input("row_splits: int64[rows + 1] sorted")
        .Output("text: string[rows]")
        .Attr("vocab_file: string = ''")
        .Attr("vocab: list(string) = []")
        .Attr("threads: int >= 0 = 0")
        .Require("(len(vocab_file) > 0) != (len(vocab) > 0)");

    /// Lays sentences out for a decoder, as Lingvo's `WpmTokenizer` does.
    ///
    /// Rows are cut to `max_length` last of all, so a long sentence loses its end mark.
    ///
    /// ids: The pieces of all sentences, end to end.
    /// row_splits: Sentence `i` has `ids[row_splits[i]:row_splits[i + 1]]`.
    /// padded_ids: `bos_id` and then the labels, padded with `eos_id`.
    /// labels: The pieces, padded with `eos_id`.
    /// paddings: 0 over the labels, and 1 after them.
    /// max_length: The width of the rows.
    /// bos_id: The id of `<s>`.
    /// eos_id: The id of `</s>`.
    /// append_eos: Whether `eos_id` counts as each sentence's last label.
    REGISTER_OP("WpmPad")
        .Input("ids: int32[?]")
        .Input("row_splits: int64[rows + 1] sorted")
        .Output("padded_ids: int32[rows, max_length]")
        .Output("labels: int32[rows, max_length]")
        .Output("paddings: float[rows, max_length]")
        .Attr("max_length: int >= 1")
        .Attr("bos_id: int >= 0 = 1")
        .Attr("eos_id: int >= 0 = 2")
        .Attr("append_eos: bool = true")
        .Require("max_length <= 1048576")
        .Require("bos_id <= 2147483647 && eos_id <= 2147483647");

    /// Reads aligned sentences, and returns padded batches of their token ids, pass after pass.
    ///
    /// A sample is one row of every field. A field is the lines of a file, a column of a CSV or TSV
    /// file, or part of `lines`. Without a target, the source stands in for it. The outputs for
    /// the further fields have a leading dim over the fields of their kind.
    ///
    /// seek: Empty for the next batch, or `[epoch, step]` to go on from that step of that pass.
    /// x: The source and `</s>`.
    /// x_seqlens: The length of each row of `x` before its padding.
    /// sents1: The source sentences, trimmed.
    /// decoder_input: `<s>` and the target.
    /// y: The target and `</s>`.
    /// y_seqlens: The length of each row of `y` before its padding.
    /// sents2: The target sentences, trimmed.
    /// rows: Each sample's position in the data, from 0, by which to index arrays of one's own.
    /// labels: The `label` fields, which hold an integer a row.
    /// scores: The `score` fields, which hold a number a row.
    /// id_lists: The `ids` fields, which hold integers, padded with 0.
    /// id_list_lens: Their lengths.
    /// texts: The `text` fields, trimmed.
    /// counts: This shard's batches and samples in a pass; then, of all the data, the samples that
    ///   are dropped as too long, and those that are kept with a blank sentence.
    /// batch_size: Samples a batch, in each shard.
    /// files: Each field's file, or `''` if it is part of `lines`.
    /// vocab_file: A token a line, perhaps followed by a score. A token's id is its position. The
    ///   tokens `<unk>`, `<s>` and `</s>` must be there.
    /// maxlen1: A sample is dropped if its row of `x` would be longer.
    /// maxlen2: A sample is dropped if its row of `y` would be longer.
    /// shuffle: Whether each pass takes the samples in a new random order.
    /// repeat: Whether the last batch of a pass is filled from the next pass, rather than short.
    /// seed: Fixes the order of each pass. All shards need the same.
    /// fields: What each field holds.
    /// columns: Empty, or for each field `''` or its column: a name in the header, or `#0` for the
    ///   first column of a table without a header.
    /// lines: The rows of the fields without a file, one field after another.
    /// line_counts: How many of `lines` each of those fields has.
    /// num_rows: How many rows there must be, or -1. Without fields, this many are batched.
    /// vocab: The tokens, in place of `vocab_file`. If `<pad>`, `<unk>`, `<s>` and `</s>` are all
    ///   missing, they are put first.
    /// tokens1: Whether the source is split at white space, into characters, or into word pieces.
    /// tokens2: The same for the target.
    /// markers: Whether `<s>` and `</s>` are added.
    /// pad_id: What rows are padded with. At -1 it is 0, and token 0 must be `<pad>`; but word
    ///   pieces are padded with `<pad>` wherever it stands, or else with `</s>`.
    /// pad_to_maxlen: Whether rows are padded to `maxlen1` and `maxlen2`, not to the batch's longest.
    /// drop_remainder: Whether a pass ends before a step at which any shard's batch would be short.
    /// num_shards: How many workers or devices share each pass.
    /// shard_id: This one, which takes every `num_shards`th sample.
    /// encoding: The encoding of `files`.
    /// separator: What stands between the cells of a table, or `''` to settle that from the file.
    /// header: Whether tables, and files of labels or scores, have a row of names.
    /// decimal: The decimal mark, or `''` to settle that from each file.
    /// pieces1: The source's word pieces, in place of the vocabulary.
    /// pieces2: The same for the target.
    /// merge_prob1: As for `WpmEncode`. Below 1, the source is cut anew for each batch, with draws
    ///   that `seed` fixes. A row that would then be too long gets all its merges.
    /// merge_prob2: The same for the target.
    /// bucket_by_length: Whether each batch takes samples of about one length.
    REGISTER_OP("TextBatch")
        .Input("seek: int64[seek_len] in 0..")
        .Output("x: int32[?batch, ?]")
        .Output("x_seqlens: int32[?batch]")
        .Output("sents1: string[?batch]")
        .Output("decoder_input: int32[?batch, ?width]")
        .Output("y: int32[?batch, ?width]")
        .Output("y_seqlens: int32[?batch]")
        .Output("sents2: string[?batch]")
        .Output("rows: int64[?batch]")
        .Output("labels: int64[?, ?batch]")
        .Output("scores: float[?, ?batch]")
        .Output("id_lists: int32[?lists, ?batch, ?]")
        .Output("id_list_lens: int32[?lists, ?batch]")
        .Output("texts: string[?, ?batch]")
        .Output("counts: int64[4]")
        .Attr("batch_size: int >= 1")
        .Attr("files: list(string) = []")
        .Attr("vocab_file: string = ''")
        .Attr("maxlen1: int >= 0 = 2147483647")
        .Attr("maxlen2: int >= 0 = 2147483647")
        .Attr("shuffle: bool = false")
        .Attr("repeat: bool = false")
        .Attr("seed: int = 0")
        .Attr("fields: list({'source', 'target', 'label', 'score', 'ids', 'text'}) = ['source', 'target']")
        .Attr("columns: list(string) = []")
        .Attr("lines: list(string) = []")
        .Attr("line_counts: list(int) = []")
        .Attr("num_rows: int >= -1 = -1")
        .Attr("vocab: list(string) = []")
        .Attr("tokens1: {'words', 'chars', 'pieces'} = 'words'")
        .Attr("tokens2: {'words', 'chars', 'pieces'} = 'words'")
        .Attr("markers: bool = true")
        .Attr("pad_id: int >= -1 = -1")
        .Attr("pad_to_maxlen: bool = false")
        .Attr("drop_remainder: bool = false")
        .Attr("num_shards: int >= 1 = 1")
        .Attr("shard_id: int >= 0 = 0")
        .Attr("encoding: string = 'utf-8'")
        .Attr("separator: string = ''")
        .Attr("header: {'auto', 'yes', 'no'} = 'auto'")
        .Attr("decimal: string = ''")
        .Attr("pieces1: list(string) = []")
        .Attr("pieces2: list(string) = []")
        .Attr("merge_prob1: float = 1.0")
        .Attr("merge_prob2: float = 1.0")
        .Attr("bucket_by_length: bool = false")
        .Require("merge_prob1 >= 0 && merge_prob1 <= 1 && merge_prob2 >= 0 && merge_prob2 <= 1")
        .Require("len(files) == len(fields) || len(files) == 0")
        .Require("len(columns) == len(files) || len(columns) == 0")
        .Require("len(vocab_file) == 0 || len(vocab) == 0")
        .Require("!repeat || batch_size <= 1048576")
        .Require("!pad_to_maxlen || (maxlen1 <= 1048576 && maxlen2 <= 1048576)")
        .Require("num_rows <= 2147483647 && pad_id <= 2147483647")
        .Require("shard_id < num_shards && num_shards <= 1048576")
        .Require("seek_len == 0 || seek_len == 2")
        .SetIsStateful();
}
