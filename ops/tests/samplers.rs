//! The samplers where TensorFlow hangs, crashes or is wrong, and on files as people save them.

use ops::candidate_sampling::*;
use opwright::ndarray::{Array1, Array2, array};
use opwright::{ErrorKind, Result, op};

fn column(classes: impl IntoIterator<Item = i64>) -> Array2<i64> {
    Array1::from_iter(classes).insert_axis(opwright::ndarray::Axis(1))
}

/// The probability of every class.
fn probabilities(op: Result<FixedUnigramCandidateSampler>) -> Result<Vec<f32>> {
    let op = op?;
    Ok(op.kernel()?.run(&column(0..op.range_max()))?.true_expected_count.into_iter().collect())
}

macro_rules! fixed {
    ($range_max:expr, $($attr:ident: $value:expr),*) => {
        probabilities(FixedUnigramCandidateSampler::builder().num_true(1).num_sampled(1).unique(false).range_max($range_max)$(.$attr($value))*.build())
    };
}

fn from_file(content: impl AsRef<[u8]>, range_max: i64) -> Result<Vec<f32>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    fixed!(range_max, vocab_file: file.path())
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let message = outcome.err().expect(words).to_string();
    assert!(message.starts_with("op ") && message.contains(words), "{message}");
}

#[test]
fn shards_share_out_every_weight_once() {
    let shard = |shard, size| fixed!(size, unigrams: [1.0, 10.0, 3.0, 30.0], num_reserved_ids: 1, num_shards: 2, shard: shard);
    assert_eq!(shard(0, 3).unwrap(), [0.0, 0.25, 0.75]);
    assert_eq!(shard(1, 2).unwrap(), [0.25, 0.75]);
}

#[test]
fn a_repeated_candidate_is_a_hit_at_every_position() {
    let mut hits = op!(ComputeAccidentalHits { num_true: 2 }).unwrap().kernel().unwrap();
    let hits = hits.run(&array![[9, 4], [1, 2], [4, -7]], &array![4, 5, 4, -7]).unwrap();
    assert_eq!(hits.indices, array![0, 0, 2, 2, 2]);
    assert_eq!(hits.ids, array![0, 2, 0, 2, 3]);
    assert_eq!(hits.weights, Array1::from_elem(5, f32::MIN));
}

#[test]
fn huge_classes_keep_their_probability() {
    let range_max = 1 << 62;
    let sampler =
        op!(LogUniformCandidateSampler { num_true: 1, num_sampled: 1, unique: false, range_max });
    let classes = [0, 1 << 40, 1 << 48, 1 << 53, range_max - 1];
    let counts =
        sampler.unwrap().kernel().unwrap().run(&column(classes)).unwrap().true_expected_count;
    for (&class, &count) in classes.iter().zip(&counts) {
        let due = (1.0 / (class as f64 + 1.0)).ln_1p() / (range_max as f64).ln_1p();
        assert!((f64::from(count) / due - 1.0).abs() < 1e-6, "{class}: {count}");
    }
}

#[test]
fn a_large_vocabulary_sums_to_one() {
    let zipf: Vec<f32> = (1..=1_000_000).map(|rank| 1e8 / rank as f32).collect();
    let total: f64 = fixed!(1_000_000, unigrams: zipf).unwrap().into_iter().map(f64::from).sum();
    assert!((total - 1.0).abs() < 1e-6, "{total}");
}

#[test]
fn samples_of_millions_differ_from_call_to_call() {
    let sampler = op!(UniformCandidateSampler {
        num_true: 1,
        num_sampled: 1 << 21,
        unique: false,
        range_max: 1000,
        seed: 1
    });
    let mut sampler = sampler.unwrap().kernel().unwrap();
    let mut draw = || sampler.run(&column([])).unwrap().sampled_candidates;
    assert!(draw() != draw());
}

#[test]
fn weights_that_make_no_distribution_are_refused() {
    assert_refused(fixed!(2, unigrams: [0.0, 0.0]), "every weight of shard 0 is 0");
    assert_refused(
        fixed!(2, unigrams: [1.0, -2.0]),
        "`unigrams`, element 1: a weight must be finite and not negative, but is -2.0",
    );
    assert_refused(fixed!(2, unigrams: [f32::NAN, 1.0]), "element 0");
    assert_refused(fixed!(2, unigrams: [1.0, f32::INFINITY], distortion: 0.0), "element 1");
    assert_refused(fixed!(2, unigrams: [1.0, 0.0], distortion: -1.0), "is infinite");
    assert_refused(fixed!(2, unigrams: [1.0, 1e30], distortion: 2.0), "is infinite");
    assert_refused(fixed!(2, unigrams: [1.0, 1.0], distortion: f32::NAN), "distortion is NaN");
    assert_refused(fixed!(2, unigrams: [1.0, 1.0], num_reserved_ids: -1), "num_reserved_ids is -1");
    assert_refused(
        fixed!(2, unigrams: [1.0], num_reserved_ids: i64::MAX),
        "must be the number of classes",
    );
    assert_refused(
        fixed!(3, unigrams: [1.0, 1.0], num_reserved_ids: 1, unique: true, num_sampled: 3),
        "only 2 have a weight",
    );
    assert_eq!(fixed!(2, unigrams: [0.0, 7.0], distortion: 0.0).unwrap(), [0.5, 0.5]);
    assert_eq!(fixed!(2, unigrams: [f32::MAX, f32::MAX]).unwrap(), [0.5, 0.5]);
}

#[test]
fn a_unique_sample_that_cannot_be_filled_gives_up() {
    let mut unigrams = vec![1e-30; 4096];
    unigrams[0] = 1.0;
    assert_refused(
        fixed!(4096, unigrams: unigrams, unique: true, num_sampled: 4096, seed: 1),
        "too unlikely",
    );
}

#[test]
fn sizes_beyond_memory_are_refused() {
    let sampler = op!(UniformCandidateSampler {
        num_true: 1,
        num_sampled: 1 << 60,
        unique: false,
        range_max: 5
    });
    assert_refused(sampler.unwrap().kernel().unwrap().run(&column([])), "not enough memory");
    let range_max = (1 << 30) + 1;
    assert_refused(
        op!(LearnedUnigramCandidateSampler {
            num_true: 1,
            num_sampled: 1,
            unique: false,
            range_max
        }),
        "range_max is 1073741825",
    );
}

#[test]
fn unseeded_kernels_differ() {
    let op = op!(UniformCandidateSampler {
        num_true: 1,
        num_sampled: 8,
        unique: false,
        range_max: 1 << 40
    })
    .unwrap();
    let draw = || op.kernel().unwrap().run(&column([])).unwrap().sampled_candidates;
    assert_ne!(draw(), draw());
}

#[test]
fn count_files_read_as_people_save_them() {
    let utf16: Vec<u8> =
        "\u{feff}a\t1\r\nb\t2\r\nc\t5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 19] = [
        b"1\n2\n5",
        b"\xef\xbb\xbf1\r\n2\r\n5\r\n",
        b"word,count\na,1\nb,2\nc,5\n",
        b"Counts for 2026\n\nWord,Count\na,1\n,\nb,2\n  \nc,5\n\n",
        b"Counts 2026;\nword;count\na;1\n;\nb;2\nc;5\n",
        b"a 1\nb  2\nc 5\n",
        b"a\t1\n,\t2\nc,d\t5\n",
        b"a;0,5\nb;1\nc;2,5\n",
        b"a|1\nb|2\nc|5\n",
        b"a,1,\nb,2,\nc,5,\n",
        b"a,1\rb,2\rc,5\r",
        b"\"a\",\"1\"\n\"b\",\"2\"\n\"c\",\"5\"\n",
        b"\",1\n,,2\n;,5\n",
        b"a,7,1\nb;x,2\nnew york,5\n",
        b"caf\xe9,1\nb,2\nc,5\n",
        b"a,0x10\nb,+32\nc,8e1\n",
        b"a\t1,000,000\nb\t2,000,000\nc\t5,000,000\n",
        b"1,1\n2,2\n3,5\n",
        &utf16,
    ];
    for content in files {
        assert_eq!(
            from_file(content, 3),
            Ok(vec![0.125, 0.25, 0.625]),
            "{}",
            content.escape_ascii()
        );
    }
}

#[test]
fn a_count_file_that_is_broken_or_ambiguous_names_its_line() {
    assert_refused(from_file("a,1\nb,two\nc,3\n", 3), "line 2: \"b,two\" does not end in a count");
    assert_refused(from_file("a 1\nb 2\nc\n4\n", 1), "line 3");
    assert_refused(
        from_file("a;1,200\nb;2,500\n", 2),
        "line 1: \"a;1,200\" could have a decimal mark or a thousands mark",
    );
    assert_refused(from_file("a,1\n\nb,-2\n", 2), "line 3: a weight must be finite");
    assert_refused(
        from_file("word,count\na,n/a\nb,2\n", 1),
        "line 2: \"a,n/a\" does not end in a count",
    );
    assert_refused(
        from_file("a;1.200\nb;12,5\n", 2),
        "line 1: \"a;1.200\" could have a decimal mark",
    );
    assert_refused(from_file("a\t40\nb\t1.200\n", 2), "line 2: \"b\\t1.200\" could have a decimal");
    assert_refused(from_file("a\nb\n", 2), "line 1");
    assert_refused(
        from_file("a,1\nb,2\n", 3),
        "`range_max` is 3, but must be the number of classes, which is 2",
    );
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(fixed!(3, vocab_file: folder.path()).unwrap_err().kind(), ErrorKind::Io(_)));
}
