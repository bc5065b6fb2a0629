//! A host of its own, written against the public API, and every kind of op on its memory.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use opwright::call::{self, Delivery, Device, Host, RawTensor};
use opwright::ndarray::{ArcArray1, arr0, array, s};
use opwright::process::{self, Services};
use opwright::rand::RngExt;
use opwright::random::Key;
use opwright::registry::{CPU, DynInstance};
use opwright::tools::blocks;
use opwright::{DType, Flat, Group, Kernel, Op, Result, Strings, Tensor, op};

/// Keeps each output in words of its own, which start out as rubbish.
#[derive(Default)]
struct Words {
    outputs: [(Vec<usize>, Vec<u64>); 4],
    strings: Option<Strings>,
    key: Option<Key>,
    services: Option<&'static dyn Services>,
}

// SAFETY: each output gets a vector that is large enough, and stays until the next call.
unsafe impl Host for Words {
    fn allocate(&mut self, output: usize, dtype: DType, sizes: &[usize]) -> Result<*mut u8> {
        assert_eq!(dtype, DType::UInt64);
        self.outputs[output] = (sizes.into(), vec![0xdead; sizes.iter().product()]);
        Ok(self.outputs[output].1.as_mut_ptr().cast())
    }

    fn adopt(&mut self, output: usize, tensor: Tensor) -> Result<()> {
        let Tensor::String(strings) = tensor else { return self.copy_in(output, &tensor) };
        self.strings = Some(strings);
        Ok(())
    }

    fn key(&self) -> Option<Key> {
        self.key
    }

    fn services(&self) -> Option<&'static dyn Services> {
        self.services
    }
}

impl Words {
    fn run(
        &mut self,
        kernel: &DynInstance,
        inputs: &mut [Group<RawTensor>],
    ) -> Result<Vec<Vec<u64>>> {
        let plan = call::plan(kernel.attrs(), inputs)?;
        call::execute(&plan, kernel, inputs, self)?;
        Ok(self.outputs[..plan.outputs().len()].iter().map(|it| it.1.clone()).collect())
    }
}

fn lend<'a>(words: &'a [u64], sizes: &'a [usize]) -> RawTensor<'a> {
    assert_eq!(words.len(), sizes.iter().product::<usize>());
    // SAFETY: the words have this shape.
    unsafe { RawTensor::from_parts(words.as_ptr().cast(), DType::UInt64, sizes, None) }
}

opwright::register_op! {
    REGISTER_OP("Sums").Input("x: uint64[rows, ?]").Output("sums: uint64[rows]");
    REGISTER_OP("Odd").Input("x: uint64[n]").Output("odd: uint64[?]").Output("count: uint64[]");
    REGISTER_OP("Swap").Input("parts: N * uint64[n]").Output("swapped: N * uint64[n]").Attr("N: int");
    REGISTER_OP("Shout").Input("words: string[n]").Output("loud: string[n]");
    REGISTER_OP("Bump").Input("counters: Ref(uint64[n])").Input("by: uint64[]");
    REGISTER_OP("Count").Output("calls: uint64[]").SetIsStateful();
    REGISTER_OP("Draw").Output("draws: uint64[2]").Attr("seed: int = 0").Attr("seed2: int = 0").SetIsRandom();
    /// `y` has as many elements as `how[0]` says, and `how[1]` picks a way to write them.
    REGISTER_OP("Ramp").Input("how: uint64[2]").Output("y: uint64[?]").SetWritesOutputs();
    REGISTER_OP("Iota").Input("len: int32[1]").Output("y: uint64").SetWritesOutputs().SetShapeFn(|c| {
        let len = c.constant_ints("len")?.map(|it| it[0] as usize);
        c.set_output("y", [len])
    });
}

macro_rules! kernels {
    ($($op:ident in $module:ident($($arg:ident: $ty:ident),*) -> $result:ty $body:block)*) => {$(
        impl $module::Run for $op {
            #[allow(unused_mut)]
            fn run(&self, _: &mut () $(, mut $arg: $module::$ty)*) -> Result<$result> {
                Ok($body)
            }
        }
        opwright::register_kernel!($op);
    )*};
}

kernels! {
    Sums in sums(it: Inputs, out: Buffers) -> () {
        it.x.indexed_iter().for_each(|((row, _), x)| out.sums[row] += x);
    }
    Odd in odd(it: Inputs, out: Buffers) -> ArcArray1<u64> {
        let odd: ArcArray1<u64> = it.x.iter().copied().filter(|x| x % 2 == 1).collect();
        out.count[()] = odd.len() as u64;
        odd.slice_move(s![..;-1])
    }
    Swap in swap(it: Inputs, out: Buffers) -> () {
        out.swapped.iter_mut().zip(it.parts.iter().rev()).for_each(|(to, from)| to.assign(from));
    }
    Shout in shout(it: Inputs) -> Strings { it.words.iter().map(|it| it.to_ascii_uppercase()).collect() }
    Bump in bump(it: Inputs) -> () { it.counters += it.by[()] }
    Draw in draw(it: Inputs, out: Buffers) -> () { out.draws.flat_mut().fill_with(|| it.rng.random()) }
    Ramp in ramp(it: Inputs, out: Buffers) -> () {
        let y = if it.how[1] == 4 { out.y } else { out.y.with_sizes(&[it.how[0] as usize]) };
        match it.how[1] {
            1 => blocks(y.element_count()?, 2).with_work(1 << 20).for_each(y, |index, mut y| y.extend(2 * index as u64..))?,
            2 => y.set(array![7_u64])?,
            3 => drop(y),
            5 => y.set(array![7_i32])?,
            _ => y.write(|y| {
                y.extend(1..3);
                y.extend_chunks([[8, 9]]);
                Ok(())
            })?,
        }
    }
    Iota in iota(_it: Inputs, out: Buffers) -> () { blocks(out.y.element_count()?, 64).for_each(out.y, |_, mut y| y.extend(0..))? }
}

struct Counter;

impl Kernel<Count> for Counter {
    type State = u64;

    fn new(_: &Count) -> Result<(Self, u64)> {
        Ok((Self, 0))
    }
}

impl count::Run for Counter {
    fn run(&self, calls: &mut u64, mut out: count::Buffers) -> Result<()> {
        *calls += 1;
        out.calls[()] = *calls;
        Ok(())
    }
}
opwright::register_kernel!(Count => Counter);

fn kernel(op: Result<impl Op>) -> DynInstance {
    DynInstance::new(op.unwrap().attrs().clone(), CPU).unwrap()
}

fn one(tensor: RawTensor<'_>) -> [Group<RawTensor<'_>>; 1] {
    [Group::One(tensor)]
}

fn message<T>(outcome: Result<T>) -> String {
    outcome.err().expect("an error").to_string()
}

#[test]
fn a_sized_output_is_zeroed_and_strided_inputs_are_copied() -> Result<()> {
    let (mut host, sums, x) = (Words::default(), kernel(op!(Sums)), [1, 2, 3, 4, 5, 6]);
    assert_eq!(host.run(&sums, &mut one(lend(&x, &[2, 3])))?, [[6, 15]]);
    // SAFETY: from the third word, these strides reach each of the six.
    let turned = unsafe {
        RawTensor::from_parts(x.as_ptr().add(2).cast(), DType::UInt64, &[3, 2], Some(&[-1, 3]))
    };
    assert_eq!(host.run(&sums, &mut one(turned))?, [[9, 7, 5]]);
    // SAFETY: there are no elements.
    let empty = unsafe { RawTensor::from_parts(std::ptr::null(), DType::UInt64, &[2, 0], None) };
    assert_eq!(host.run(&sums, &mut one(empty))?, [[0, 0]]);
    Ok(())
}

#[test]
fn what_a_kernel_returns_reaches_the_hosts_memory() -> Result<()> {
    let (mut host, odd) = (Words::default(), kernel(op!(Odd)));
    assert_eq!(host.run(&odd, &mut one(lend(&[1, 2, 3], &[3])))?, [vec![3, 1], vec![2]]);
    assert_eq!(host.outputs[0].0, [2]);
    assert_eq!(host.run(&odd, &mut one(lend(&[2], &[1])))?, [vec![], vec![0]]);
    Ok(())
}

#[test]
fn lists_and_strings_pass_through() -> Result<()> {
    let mut host = Words::default();
    let parts = Group::List(vec![lend(&[1, 2], &[2]), lend(&[3, 4], &[2]), lend(&[5, 6], &[2])]);
    assert_eq!(host.run(&kernel(op!(Swap)), &mut [parts])?, [[5, 6], [3, 4], [1, 2]]);
    let words = Strings::from_iter(["a", "bc"]);
    host.run(&kernel(op!(Shout)), &mut one((&words).into()))?;
    assert_eq!(host.strings, Some(Strings::from_iter(["A", "BC"])));
    Ok(())
}

#[test]
fn a_ref_is_updated_where_it_lies_or_refused() -> Result<()> {
    let (mut host, bump, mut counters) = (Words::default(), kernel(op!(Bump)), [1_u64, 5]);
    let mut run = |counters| host.run(&bump, &mut [counters, lend(&[2], &[])].map(Group::One));
    assert!(message(run(lend(&[1, 5], &[2]))).contains("must be writable and C-contiguous"));
    // SAFETY: nothing else uses the words meanwhile.
    run(unsafe {
        RawTensor::from_parts_mut(counters.as_mut_ptr().cast(), DType::UInt64, &[2], None)
    })?;
    assert_eq!(counters, [3, 7]);
    Ok(())
}

#[test]
fn a_state_lasts_and_the_hosts_key_comes_before_seeds() -> Result<()> {
    let (mut host, count) = (Words::default(), kernel(op!(Count)));
    assert_eq!([host.run(&count, &mut [])?, host.run(&count, &mut [])?], [[[1]], [[2]]]);

    let (draw, seeded) = (kernel(op!(Draw)), kernel(op!(Draw { seed: 1, seed2: 2 })));
    assert_ne!(host.run(&draw, &mut [])?, host.run(&draw, &mut [])?);
    let draws_of = |key: Key| [key.rng().random::<[u64; 2]>()];
    host.key = Some(Key::new(3, 4));
    assert_eq!(host.run(&draw, &mut [])?, draws_of(Key::new(3, 4)));
    assert_eq!(host.run(&seeded, &mut [])?, draws_of(Key::new(3, 4)));
    host.key = None;
    assert_eq!(host.run(&seeded, &mut [])?, draws_of(Key::new(1, 2)));
    Ok(())
}

#[test]
fn an_unwritten_output_is_whole_or_an_error() -> Result<()> {
    let (mut host, ramp) = (Words::default(), kernel(op!(Ramp)));
    let mut run = |how: [u64; 2]| host.run(&ramp, &mut one(lend(&how, &[2])));
    assert_eq!(run([6, 0])?, [[1, 2, 8, 9, 0, 0]]);
    assert_eq!(run([3, 0])?, [[1, 2, 0]]);
    assert_eq!(run([0, 0])?, [[0; 0]]);
    assert_eq!(run([5, 1])?, [[0, 1, 2, 3, 4]]);
    assert_eq!(run([5, 2])?, [[7]]);
    assert_eq!(
        message(run([5, 3])),
        "op Ramp: its kernel broke the spec: it wrote 0 of its 1 output tensors"
    );
    assert_eq!(
        message(run([5, 4])),
        "op Ramp: output `y`: its shape is [?], so the kernel must call `with_sizes`"
    );
    assert!(message(run([5, 5])).ends_with("output `y` must be uint64, but is int32"));
    assert!(message(run([u64::MAX, 0])).contains("not enough memory"));
    assert_eq!(op!(Ramp)?.kernel()?.run(&array![5, 0])?, array![1, 2, 8, 9, 0]);
    Ok(())
}

#[test]
fn a_plan_needs_no_values_and_serves_only_calls_that_it_fits() -> Result<()> {
    let (mut host, sums) = (Words::default(), kernel(op!(Sums)));
    let plan = call::plan(sums.attrs(), &[Group::One((DType::UInt64, &[2, 1][..]))])?;
    let output = &plan.outputs()[0];
    assert_eq!((output.delivery, output.sizes()), (Delivery::Zeroed, Some(&[2][..])));
    let mut run = |kernel, x| call::execute(&plan, kernel, &mut one(x), &mut host);
    run(&sums, lend(&[4, 5], &[2, 1]))?;
    assert!(message(run(&sums, lend(&[4, 5], &[1, 2]))).contains("other dtypes or shapes"));
    let odd = kernel(op!(Odd));
    assert!(message(run(&odd, lend(&[4, 5], &[2, 1]))).contains("other attrs"));
    let remote = lend(&[4, 5], &[2, 1]).on(Device { kind: 2, index: 0 });
    assert!(message(run(&sums, remote)).ends_with("kernels run on the CPU"));
    assert_eq!(host.outputs[0].1, [4, 5]);
    Ok(())
}

#[test]
fn a_shape_function_that_reads_values_is_asked_in_each_call() -> Result<()> {
    let (mut host, iota, (two, three)) =
        (Words::default(), kernel(op!(Iota)), (array![2], array![3]));
    let plan = call::plan(iota.attrs(), &one((&*two).into()))?;
    assert_eq!(plan.outputs()[0].sizes(), None);
    call::execute(&plan, &iota, &mut one((&*three).into()), &mut host)?;
    assert_eq!(host.outputs[0].1, [0, 1, 2]);
    assert!(message(host.run(&iota, &mut one((&*arr0(2)).into()))).contains("must have shape [1]"));
    Ok(())
}

#[test]
fn a_host_lends_its_threads_and_can_interrupt() -> Result<()> {
    struct Lent(AtomicUsize, AtomicBool);
    impl Services for Lent {
        fn is_interrupted(&self) -> bool {
            self.1.load(Ordering::Relaxed)
        }

        fn thread_count(&self) -> usize {
            3
        }

        fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
            self.0.fetch_add(threads, Ordering::Relaxed);
            std::thread::scope(|scope| {
                (0..threads).for_each(|it| _ = scope.spawn(move || work(it)))
            });
        }
    }
    static LENT: Lent = Lent(AtomicUsize::new(0), AtomicBool::new(false));

    let (mut host, ramp) = (Words { services: Some(&LENT), ..Words::default() }, kernel(op!(Ramp)));
    assert_eq!(host.run(&ramp, &mut one(lend(&[9, 1], &[2])))?, [Vec::from_iter(0..9)]);
    assert_eq!(LENT.0.load(Ordering::Relaxed), 3);
    LENT.1.store(true, Ordering::Relaxed);
    assert_eq!(message(host.run(&ramp, &mut one(lend(&[9, 1], &[2])))), "op Ramp: interrupted");
    process::check_interrupt()
}
