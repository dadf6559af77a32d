//! Another Rust static library, with all of `std`.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_digits(number: i32) -> usize {
    number.to_string().len()
}
