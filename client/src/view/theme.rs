//! The colours that every theme draws in.

use ratatui::style::Color;
use snake_protocol::Colour;

// From the fixed part of the 256-colour palette, which no terminal's own scheme changes.
/// Headings are a darker green, which reads on white as well as on black.
pub const ACCENT: Color = Color::Indexed(35);
pub const RED: Color = Color::Indexed(196);
pub const AMBER: Color = Color::Indexed(172);
pub const YELLOW: Color = Color::Indexed(226);
pub const MUTED: Color = Color::Indexed(244);
pub const FAINT: Color = Color::Indexed(240);
pub const WALL: Color = Color::Indexed(60);
pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(231);

// `smooth` brings its own dark paper, with the page's colours. A colour that is given as red, green
// and blue is drawn only on that paper, and is otherwise left to the terminal.
pub const PAPER: Color = Color::from_u32(0x0b0e17);
pub const INK: Color = Color::from_u32(0xeef1fa);
pub const CARD: Color = Color::from_u32(0x171d2f);
pub const SELECTION: Color = Color::from_u32(0x2c365a);
/// Each of the colours above that must also read on white, and what it becomes on that paper.
pub const ON_PAPER: [(Color, Color); 5] = [
    (ACCENT, Color::Indexed(41)),
    (RED, Color::Indexed(203)),
    (AMBER, Color::Indexed(215)),
    (MUTED, Color::from_u32(0x9aa0b4)),
    (WALL, Color::from_u32(0x566094)),
];

/// Tests keep these apart from each other, from the fruit, and from both black and white.
pub fn shade(colour: Colour) -> Color {
    darkening_shades(colour)[0]
}

/// They are chosen by eye, since the palette's nearest to a darker colour often has another hue.
pub fn darkening_shades(colour: Colour) -> [Color; 3] {
    let indices = match colour {
        Colour::Green => [41, 35, 29],
        Colour::Blue => [27, 26, 25],
        Colour::Orange => [208, 172, 130],
        Colour::Pink => [212, 175, 132],
        Colour::Cyan => [44, 37, 30],
        Colour::Yellow => [220, 178, 136],
        Colour::Purple => [93, 92, 55],
        Colour::Tan => [180, 137, 95],
        Colour::Magenta => [201, 164, 127],
        Colour::Lime => [148, 106, 64],
        Colour::Lavender => [105, 62, 61],
        Colour::Red => [161, 125, 89],
    };
    indices.map(Color::Indexed)
}

/// The colour of text that is drawn on top of a player's colour.
pub fn ink_on(colour: Colour) -> Color {
    match colour {
        Colour::Blue | Colour::Purple | Colour::Red => WHITE,
        _ => BLACK,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The red, green and blue of a colour in the palette's cube, each from 0 to 5.
    fn levels(colour: Color) -> [u8; 3] {
        let Color::Indexed(index @ 16..=231) = colour else {
            panic!("{colour} is not in the cube");
        };
        let place = index - 16;
        [place / 36, place / 6 % 6, place % 6]
    }

    /// In linear light, from 0 to 1.
    fn light(colour: Color) -> [f64; 3] {
        levels(colour).map(|level| {
            let value = [0.0, 95.0, 135.0, 175.0, 215.0, 255.0][usize::from(level)] / 255.0;
            f64::powf((value + 0.055) / 1.055, 2.4)
        })
    }

    /// In the Oklab colour space, where black to white is 1 and 0.02 can just be noticed.
    fn distance(one: Color, other: Color) -> f64 {
        const TO_CONES: [[f64; 3]; 3] = [
            [0.4122, 0.5363, 0.0514],
            [0.2119, 0.6807, 0.1074],
            [0.0883, 0.2817, 0.6300],
        ];
        const TO_LAB: [[f64; 3]; 3] = [
            [0.2105, 0.7936, -0.0041],
            [1.9780, -2.4286, 0.4506],
            [0.0259, 0.7828, -0.8087],
        ];
        let times = |matrix: [[f64; 3]; 3], vector: [f64; 3]| {
            matrix.map(|row| (0..3).map(|index| row[index] * vector[index]).sum::<f64>())
        };
        let lab = |colour| times(TO_LAB, times(TO_CONES, light(colour)).map(f64::cbrt));
        let [from, to] = [one, other].map(lab);
        let squares = (0..3).map(|index| (from[index] - to[index]).powi(2));
        squares.sum::<f64>().sqrt()
    }

    #[test]
    fn the_twelve_colours_differ_from_each_other_the_fruit_and_either_background() {
        let shades: Vec<Color> = Colour::ALL.iter().copied().map(shade).collect();
        assert_eq!(shades.len(), 12);
        for (index, &one) in shades.iter().enumerate() {
            for &other in &shades[..index] {
                assert!(distance(one, other) > 0.1, "{one} and {other}");
            }
            assert!(distance(one, RED) > 0.08, "{one} and the fruit");
            assert!(distance(one, WHITE) > 0.2, "{one} on white");
            assert!(distance(one, BLACK) > 0.4, "{one} on black");
        }
    }

    #[test]
    fn no_colour_is_black_on_the_linux_console() {
        for &colour in Colour::ALL {
            // For a background it keeps only the top bit of red, green and blue.
            assert!(
                levels(shade(colour)).iter().any(|&level| level >= 4),
                "{colour}"
            );
        }
    }
}
