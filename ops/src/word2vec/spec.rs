//! The specs of the word2vec ops.

opwright::register_op! {
    /// Reads a corpus, and returns batches of (word, neighbour) pairs from it without end.
    ///
    /// Words are split at ASCII white space, and line ends are no different from spaces. Words are
    /// numbered by falling count, ties by first appearance. Id 0 is `UNK`, which stands for all
    /// words under `min_count`. Pairs are made 3000 ahead, and the two counters include those.
    ///
    /// vocab_word: Each id's word.
    /// vocab_freq: How often each id occurs in the corpus.
    /// words_per_epoch: The length of the corpus, in words.
    /// current_epoch: How many times the corpus has been read to its end.
    /// total_words_processed: Words that have been the centre of a window. Those that
    ///   subsampling drops do not count, so this grows by less than `words_per_epoch` an epoch.
    /// examples: The centre word of each pair.
    /// labels: Its neighbour.
    /// filename: The corpus: a text file of at least `10 * window_size` words, perhaps compressed.
    /// batch_size: Pairs a call.
    /// window_size: The furthest that a neighbour can be. Each word draws its own reach up to this.
    /// min_count: Words that occur less often become `UNK`.
    /// subsample: A word whose share of the corpus is `f` is kept with probability
    ///   `sqrt(subsample / f) + subsample / f`. At 0, all are kept.
    /// seed: With `seed2`, picks the random stream. Two zeros give TensorFlow's, in every run.
    /// seed2: The second half of the seed.
    REGISTER_OP("Skipgram")
        .Output("vocab_word: string[?vocab]")
        .Output("vocab_freq: int32[?vocab]")
        .Output("words_per_epoch: int64[]")
        .Output("current_epoch: int32[]")
        .Output("total_words_processed: int64[]")
        .Output("examples: int32[batch_size]")
        .Output("labels: int32[batch_size]")
        .Attr("filename: string")
        .Attr("batch_size: int")
        .Attr("window_size: int = 5")
        .Attr("min_count: int = 5")
        .Attr("subsample: float = 0.001")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("batch_size >= 0")
        .Require("window_size >= 1 && window_size <= 2147483647")
        .Require("subsample >= 0")
        .SetIsStateful();

    /// Takes one step of skip-gram training with negative sampling for each pair, in order.
    ///
    /// Negatives are drawn in proportion to `count^0.75`. One that equals the label is skipped.
    ///
    /// w_in: The words' vectors, updated in place.
    /// w_out: Their vectors as labels, updated in place.
    /// examples: The centre word of each pair.
    /// labels: Its neighbour.
    /// lr: The learning rate.
    /// vocab_count: How often each word occurs.
    /// num_negative_samples: Negatives a pair.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("NegTrain")
        .Input("w_in: Ref(float[len(vocab_count), dim])")
        .Input("w_out: Ref(float[len(vocab_count), dim])")
        .Input("examples: int32[batch] in 0..len(vocab_count)")
        .Input("labels: int32[batch] in 0..len(vocab_count)")
        .Input("lr: float[]")
        .Attr("vocab_count: list(int)")
        .Attr("num_negative_samples: int")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("len(vocab_count) >= 1 && len(vocab_count) <= 2147483647")
        .Require("num_negative_samples >= 0 && num_negative_samples <= 1048576")
        .SetIsRandom();

    /// Trains word vectors on a run of text, by skip-gram or CBOW with negative sampling.
    ///
    /// Each word that subsampling keeps is the label of one step, and its neighbours on the same
    /// line are the inputs, which all share that step's negatives. A set of negatives serves
    /// up to four steps that have no input in common. Threads update the weights
    /// without locks, so only a single thread gives the same weights in every run. Tables whose
    /// rows start on multiples of 64 bytes are quickest, and columns of zeros stay zeros.
    ///
    /// w_in: The words' vectors, updated in place.
    /// w_out: Their vectors as labels, updated in place.
    /// words: Word ids, with -1 between lines.
    /// lr: The learning rate at the first word and at the last.
    /// loss: The sum of the logistic loss over all terms.
    /// terms: How many (input, label) and (input, negative) pairs were trained.
    /// words_seen: How many words were read, whether or not subsampling kept them.
    /// vocab_count: How often each word occurs.
    /// model: Whether each neighbour predicts the label, or their mean does.
    /// window: The furthest that a neighbour can be. Each word draws its own reach up to this.
    /// negative: Negatives a step. One that equals the label is skipped.
    /// subsample: As for `Skipgram`.
    /// exponent: Negatives are drawn in proportion to their counts to this power.
    /// threads: The most threads to use, or 0 for one a core.
    /// seed: With `seed2`, fixes the draws. If both are 0, each call draws anew.
    /// seed2: The second half of the seed.
    REGISTER_OP("Word2vecStep")
        .Input("w_in: Ref(float[len(vocab_count), dim])")
        .Input("w_out: Ref(float[len(vocab_count), dim])")
        .Input("words: int32[n] in -1..len(vocab_count)")
        .Input("lr: float[2]")
        .Output("loss: double[]")
        .Output("terms: int64[]")
        .Output("words_seen: int64[]")
        .Attr("vocab_count: list(int) >= 1")
        .Attr("model: {'skipgram', 'cbow'} = 'skipgram'")
        .Attr("window: int >= 1 = 5")
        .Attr("negative: int >= 0 = 5")
        .Attr("subsample: float = 0.001")
        .Attr("exponent: float = 0.75")
        .Attr("threads: int >= 0 = 0")
        .Attr("seed: int = 0")
        .Attr("seed2: int = 0")
        .Require("len(vocab_count) <= 2147483647")
        .Require("window <= 10000")
        .Require("negative <= 1000")
        .Require("subsample >= 0")
        .Require("exponent > -inf && exponent < inf")
        .SetIsRandom();
}
