//! What an instruction set must supply.
//!
//! A vector holds the same 32-bit lane of several Xoodoo states, so twelve vectors hold
//! [`Vector::WIDTH`] whole states and a round needs no shuffles.
//!
//! A vector can only be made from a [`Vector::Cpu`] token, and a token only by detecting the
//! feature. Holding either therefore proves that its instructions may run, which is what lets
//! these methods be safe.
//!
//! Everything between [`Job::run`] and an intrinsic must be `#[inline(always)]`: a function that
//! stays out of line is compiled without the entry point's target features. That rules out
//! closures, hence the plain loops in the kernel.

/// The most states that any vector holds.
pub(crate) const MAX_WIDTH: usize = 16;

/// Lane (x, y) of each state is at index `4 * y + x`.
pub(super) type State<V> = [V; 12];

pub(super) trait Vector: Copy {
    /// Proof that the CPU has this vector's instructions.
    type Cpu: Copy;

    /// The number of 32-bit elements.
    const WIDTH: usize;

    /// Whether the bulk loops shuffle one batch in the middle of another's rounds. That keeps busy
    /// the ports that can't shuffle, but it pays only with registers for two states.
    const OVERLAPS: bool = false;

    fn splat(cpu: Self::Cpu, word: u32) -> Self;

    /// Loads the first `WIDTH` little-endian words.
    fn load(cpu: Self::Cpu, bytes: &[u8]) -> Self;

    /// The inverse of [`load`](Self::load).
    fn store(self, bytes: &mut [u8]);

    fn xor(self, other: Self) -> Self;

    /// `!self & other`.
    fn and_not(self, other: Self) -> Self;

    fn rotate_left<const N: i32>(self) -> Self;

    /// Loads `WIDTH` consecutive blocks, as one vector for each lane.
    fn load_lanes(cpu: Self::Cpu, bytes: &[u8]) -> State<Self>;

    /// Turns one vector for each lane into `WIDTH` consecutive blocks, in memory order.
    fn to_blocks(lanes: State<Self>) -> State<Self>;

    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        self.xor(b.xor(c))
    }

    /// The end of theta: adds `e5 ^ e14` to each lane of a sheet, given the sum of those lanes.
    #[inline(always)]
    fn theta([a, b, c]: [Self; 3], _parity: Self, e5: Self, e14: Self) -> [Self; 3] {
        let effect = e5.xor(e14);
        [a.xor(effect), b.xor(effect), c.xor(effect)]
    }

    /// Xoodoo's non-linear step on one column: each `a ^= !b & c`, all at once.
    #[inline(always)]
    fn chi([a, b, c]: [Self; 3]) -> [Self; 3] {
        // The new `a` differs from the old only where `b` is clear, so it serves as well for `c`.
        // That frees a register, and keeps the compiler from adding iota's constant twice.
        let new_a = a.xor(b.and_not(c));
        [new_a, b.xor(c.and_not(a)), c.xor(new_a.and_not(b))]
    }
}

/// Work that is generic over the vector, so that an instruction set needs only one entry point.
pub(super) trait Job {
    fn run<V: Vector>(self, cpu: V::Cpu);
}

/// A vector made of 128-bit quads, each the size of a Xoodoo plane.
pub(super) trait Quads: Vector {
    /// Transposes the 4 x 4 words at each quad position.
    fn transpose(rows: [Self; 4]) -> [Self; 4];

    /// From rows, where quad `q` of row `3 * b + y` is plane `y` of block `4 * q + b`, to lanes.
    #[inline(always)]
    fn rows_to_lanes(rows: State<Self>) -> State<Self> {
        let mut lanes = rows;
        for y in 0..3 {
            let plane = Self::transpose([rows[y], rows[3 + y], rows[6 + y], rows[9 + y]]);
            [lanes[4 * y], lanes[4 * y + 1], lanes[4 * y + 2], lanes[4 * y + 3]] = plane;
        }
        lanes
    }

    /// The inverse of [`rows_to_lanes`](Self::rows_to_lanes).
    #[inline(always)]
    fn lanes_to_rows(lanes: State<Self>) -> State<Self> {
        let mut rows = lanes;
        for y in 0..3 {
            let plane = [lanes[4 * y], lanes[4 * y + 1], lanes[4 * y + 2], lanes[4 * y + 3]];
            [rows[y], rows[3 + y], rows[6 + y], rows[9 + y]] = Self::transpose(plane);
        }
        rows
    }
}

/// One state in general-purpose registers: for work that has no second block beside it.
impl Vector for u32 {
    type Cpu = ();
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat((): (), word: u32) -> Self {
        word
    }

    #[inline(always)]
    fn load((): (), bytes: &[u8]) -> Self {
        u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..4].copy_from_slice(&self.to_le_bytes());
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        !self & other
    }

    #[inline(always)]
    fn rotate_left<const N: i32>(self) -> Self {
        u32::rotate_left(self, N as u32)
    }

    #[inline(always)]
    fn load_lanes((): (), bytes: &[u8]) -> State<Self> {
        std::array::from_fn(|lane| Self::load((), &bytes[4 * lane..]))
    }

    #[inline(always)]
    fn to_blocks(lanes: State<Self>) -> State<Self> {
        lanes
    }
}
