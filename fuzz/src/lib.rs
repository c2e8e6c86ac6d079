//! What all targets share: the call into pcgkit, and a mutation that keeps text well-formed.

/// Numbers at the edges of types and ranges.
const EDGES: &str = "0 1 2 -1 0.5 -0.0 255 65536 1e9 1e12 -1e12 1e308 -1e308 1e-9 1e-300 5e-324 2147483647 -2147483648 \
    4294967295 9007199254740993 18446744073709551615";

/// Defines the target that has the name of its file.
#[macro_export]
macro_rules! target {
    () => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| drop(pcgkit::fuzzing::run(env!("CARGO_BIN_NAME"), input)));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed as usize)
        });
    };
}

/// Half the time, puts an edge in place of a number. Changing bytes mostly breaks the syntax, and tests only that.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: usize) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_digit() || b"-.e".contains(byte);
    let (mut numbers, mut start) = (Vec::new(), 0);
    for run in data[..size].chunk_by(|a, b| is_part(a) == is_part(b)) {
        numbers.extend(run.iter().any(u8::is_ascii_digit).then_some(start..start + run.len()));
        start += run.len();
    }
    let edges: Vec<&str> = EDGES.split(' ').collect();
    let edge = edges[seed / 2 % edges.len()].as_bytes();
    if seed.is_multiple_of(2) || numbers.is_empty() || size + edge.len() > most.min(data.len()) {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let number = &numbers[seed / 2 / edges.len() % numbers.len()];
    data.copy_within(number.end..size, number.start + edge.len());
    data[number.start..][..edge.len()].copy_from_slice(edge);
    size - number.len() + edge.len()
}
