//! Numbers and names as they are written on the screen.

/// Minutes, seconds and hundredths.
pub fn stopwatch(seconds: f64) -> String {
    clock(seconds, 2)
}

/// A time to the thousandth of a second, since races are that close.
pub fn lap_time(seconds: f64) -> String {
    clock(seconds, 3)
}

fn clock(seconds: f64, digits: usize) -> String {
    let per_s = 10u64.pow(digits as u32);
    let parts = (seconds * per_s as f64).round() as u64;
    format!("{}:{:02}.{:0digits$}", parts / per_s / 60, parts / per_s % 60, parts % per_s)
}

pub fn ordinal(number: u32) -> String {
    let ending = match (number % 100 / 10, number % 10) {
        (1, _) | (_, 0 | 4..) => "th",
        (_, last) => ["st", "nd", "rd"][last as usize - 1],
    };
    format!("{number}{ending}")
}

pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_and_times_read_as_they_should() {
        assert_eq!([1, 2, 3, 4, 11, 12, 21, 63].map(ordinal).join(" "), "1st 2nd 3rd 4th 11th 12th 21st 63rd");
        assert_eq!([stopwatch(59.996), lap_time(61.0504)], ["1:00.00", "1:01.050"]);
    }
}
