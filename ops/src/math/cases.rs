//! What the generated tests cannot tell from the specs.

use super::spec::*;

opwright::test_with!(Cast, |cases| cases.non_finite().calls(600));
opwright::test_with!(Add, |cases| cases.non_finite());
opwright::test_with!(AddV2, |cases| cases.non_finite());
opwright::test_with!(Sub, |cases| cases.non_finite());
opwright::test_with!(Mul, |cases| cases.non_finite());
opwright::test_with!(RealDiv, |cases| cases.non_finite());
opwright::test_with!(Maximum, |cases| cases.non_finite());
