//! Choosing an instruction set at run time.

use std::fmt::Debug;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SimdLevel(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Baseline,
    Avx2,
    Avx512,
    Traced,
}

impl SimdLevel {
    /// What every processor of this architecture has: SSE2 on x86-64, NEON on AArch64. In
    /// WebAssembly it is SIMD128, if that is enabled with `-C target-feature=+simd128`.
    pub const BASELINE: Self = Self(Kind::Baseline);

    /// The widest instruction set of this processor.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        match fearless_simd::Level::new() {
            level if level.as_avx512().is_some() => return Self(Kind::Avx512),
            level if level.as_avx2().is_some() => return Self(Kind::Avx2),
            _ => {}
        }
        Self::BASELINE
    }

    /// AVX2, if this processor has it.
    pub fn avx2() -> Option<Self> {
        Self::available().find(|level| level.0 == Kind::Avx2)
    }

    /// Every level that this processor can run, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Kind::Baseline, Kind::Avx2, Kind::Avx512]
            .map(Self)
            .into_iter()
            .filter(|level| *level <= Self::best())
    }

    /// `"baseline"`, `"avx2"` or `"avx512"`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Baseline => "baseline",
            Kind::Avx2 => "avx2",
            Kind::Avx512 => "avx512",
            Kind::Traced => "traced",
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

mod sealed {
    pub trait Sealed {}
}

/// An instruction set as a type. Code gets one from [`dispatch!`](crate::dispatch).
///
/// Mark every function that is generic over it, or over [`Real`](crate::Real), `#[inline(always)]`.
/// One that is not inlined into the dispatch gives the right result, but many times more slowly.
pub trait Simd: Copy + Debug + Send + Sync + 'static + sealed::Sealed {
    /// This instruction set as a value, for calling functions that dispatch themselves.
    const LEVEL: SimdLevel;

    /// Whether it is [`Traced`], whose lanes hold no numbers.
    const IS_TRACED: bool = false;

    /// Whether all 16 lanes lie in one register, which makes moving them about cheap.
    const IS_ONE_REGISTER: bool = matches!(Self::LEVEL.0, Kind::Avx512);

    #[doc(hidden)]
    type Token: fearless_simd::Simd;

    #[doc(hidden)]
    fn token() -> Self::Token;

    /// Compiles an `#[inline(always)]` closure for this instruction set. A large step that is
    /// wrapped in it keeps its speed without being inlined into each of its callers.
    #[inline(always)]
    fn vectorize<T>(body: impl FnOnce() -> T) -> T {
        fearless_simd::Simd::vectorize(Self::token(), body)
    }

    /// [`vectorize`](Self::vectorize), for a step that is not always taken. It is never inlined, so its
    /// [`Staged`](crate::Staged) values cost its caller no stack, each page of which takes time to enter.
    #[inline(never)]
    fn apart<T>(body: impl FnOnce() -> T) -> T {
        Self::vectorize(body)
    }

    #[doc(hidden)]
    #[inline(always)]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        Self::vectorize(body)
    }
}

macro_rules! instruction_set {
    ($name:ident, $select:ident, $token:ty, $make:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl sealed::Sealed for $name {}

        impl Simd for $name {
            const LEVEL: SimdLevel = SimdLevel(Kind::$name);
            type Token = $token;

            #[inline(always)]
            #[allow(unsafe_code, unused_unsafe)]
            fn token() -> $token {
                // SAFETY: this type is not exported, and whoever takes it from the selector below promises
                // to use it only if `SimdLevel::best` has detected the instruction set. Leaning on the
                // type, not on a token value, lets formulas write `R::from(0.5)` with no token in sight.
                unsafe { $make }
            }
        }

        impl SimdLevel {
            /// # Safety
            /// Even a `None` gives the type away. Use it only where the result is `Some`.
            #[doc(hidden)]
            #[inline(always)]
            #[allow(unsafe_code)]
            pub unsafe fn $select(self) -> Option<impl Simd> {
                (self.0 == Kind::$name || Kind::$name == Kind::Baseline && self.fails_to_trace())
                    .then_some($name)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
instruction_set!(Avx512, __avx512, fearless_simd::Avx512, fearless_simd::Avx512::assume_supported());
#[cfg(target_arch = "x86_64")]
instruction_set!(Avx2, __avx2, fearless_simd::Avx2, fearless_simd::Avx2::assume_supported());
#[cfg(target_arch = "x86_64")]
instruction_set!(Baseline, __baseline, fearless_simd::Sse2, fearless_simd::Sse2::assume_supported());
#[cfg(target_arch = "aarch64")]
instruction_set!(Baseline, __baseline, fearless_simd::Neon, fearless_simd::Neon::assume_supported());
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
instruction_set!(
    Baseline,
    __baseline,
    fearless_simd::WasmSimd128,
    fearless_simd::WasmSimd128::assume_supported()
);
#[cfg(not(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
instruction_set!(Baseline, __baseline, fearless_simd::Fallback, fearless_simd::Fallback::new());

/// The instruction set that [records](crate::trace) operations in place of doing them.
#[derive(Clone, Copy, Debug)]
pub struct Traced;

impl sealed::Sealed for Traced {}

impl Simd for Traced {
    const LEVEL: SimdLevel = SimdLevel(Kind::Traced);
    const IS_TRACED: bool = true;
    type Token = <Baseline as Simd>::Token;

    #[inline(always)]
    fn token() -> Self::Token {
        Baseline::token()
    }

    #[inline(never)]
    fn vectorize<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
}

impl SimdLevel {
    /// A recording that comes to a plain `dispatch!` has failed, and runs to its end on the baseline.
    #[cold]
    fn fails_to_trace(self) -> bool {
        let is_traced = self == Traced::LEVEL;
        if is_traced {
            crate::trace::fail(crate::trace::TraceError::Dispatched);
        }
        is_traced
    }
}

/// [`dispatch!`](crate::dispatch) for code that shaders call, which is compiled for [`Traced`] too.
#[macro_export]
macro_rules! dispatch_or_trace {
    ($level:expr, $simd:ident => $body:expr) => {
        'trace: {
            let level: $crate::SimdLevel = $level;
            if $crate::trace::ENABLED {
                let $simd = $crate::trace::Traced;
                if level == <$crate::trace::Traced as $crate::Simd>::LEVEL {
                    break 'trace $crate::Simd::run($simd, || $body);
                }
            }
            $crate::dispatch!(level, $simd => $body)
        }
    };
}

/// Compiles an expression once per instruction set, and runs the copy that a [`SimdLevel`] names.
///
/// `dispatch!(level, simd => kernel(simd, data))` binds `simd` to a value whose type is [`Simd`].
///
/// There is no safe way to such a type but this one, which checks the processor:
///
/// ```compile_fail,E0133
/// let _ = rastrum_math::SimdLevel::BASELINE.__baseline();
/// ```
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        'dispatch: {
            let level: $crate::SimdLevel = $level;
            #[cfg(target_arch = "x86_64")]
            $crate::dispatch!(@try level.__avx512, 'dispatch, $simd => $body);
            #[cfg(target_arch = "x86_64")]
            $crate::dispatch!(@try level.__avx2, 'dispatch, $simd => $body);
            $crate::dispatch!(@try level.__baseline, 'dispatch, $simd => $body);
            unreachable!()
        }
    };
    (@try $level:ident.$select:ident, $done:lifetime, $simd:ident => $body:expr) => {
        // SAFETY: the type is used only within the `Some`.
        if let Some($simd) = unsafe { $level.$select() } {
            break $done $crate::Simd::run(
                $simd,
                #[inline(always)]
                || $body,
            );
        }
    };
}
