//! Draws a count on the tray's icon, since only macOS shows text beside one.

pub(crate) const SIDE: u32 = 32;

const RADIUS: f32 = 10.0;
const CENTRE: u32 = 22;
const DISC: [u8; 4] = [0xc2, 0x41, 0x0c, 0xff];
const INK: [u8; 4] = [0xff; 4];
const DOT: u32 = 2;

/// 1 to 9, and a plus for more. Each octal digit is a row of three dots.
const GLYPHS: [u16; 10] =
    [0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o02720];

/// `pixels` are RGBA, `SIDE` each way.
pub(crate) fn with_count(pixels: &[u8], count: u32) -> Vec<u8> {
    let mut pixels = pixels.to_vec();
    let Some(glyph) = GLYPHS.iter().take(count as usize).next_back() else { return pixels };
    for (at, pixel) in (0..).zip(pixels.as_chunks_mut::<4>().0) {
        let (x, y) = (at % SIDE, at / SIDE);
        let from_centre = |along: u32| along as f32 + 0.5 - CENTRE as f32;
        if from_centre(x).hypot(from_centre(y)) > RADIUS {
            continue;
        }
        let dot = |along: u32, dots| {
            Some(along.checked_sub(CENTRE - dots * DOT / 2)? / DOT).filter(|&at| at < dots)
        };
        let place = dot(x, 3).zip(dot(y, 5));
        let is_ink = place.is_some_and(|(column, row)| glyph >> (14 - 3 * row - column) & 1 == 1);
        *pixel = if is_ink { INK } else { DISC };
    }
    pixels
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLANK: [u8; (4 * SIDE * SIDE) as usize] = [0; _];

    fn dots(count: u32) -> Vec<String> {
        let drawn = with_count(&BLANK, count);
        let is_ink = |x, y| drawn.as_chunks::<4>().0[(y * SIDE + x) as usize] == INK;
        let row = |y| [19, 21, 23].map(|x| if is_ink(x, y) { "#" } else { "." }).concat();
        [17, 19, 21, 23, 25].map(row).into()
    }

    #[test]
    fn a_count_is_a_digit_or_a_plus_and_none_leaves_the_icon_alone() {
        assert_eq!(with_count(&BLANK, 0), BLANK);
        assert_eq!(dots(2), ["###", "..#", "###", "#..", "###"]);
        assert_eq!(dots(40), ["...", ".#.", "###", ".#.", "..."]);
    }
}
