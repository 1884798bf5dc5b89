//! A map as people draw it in a text editor.

use crate::{
    geometry::{Board, BoardSize, Cell, Direction},
    invalid::{Invalid, require},
    limits::{CELLS_PER_SEAT, MAX_SIDE, MIN_SIDE},
};

const WALL: char = '#';
/// A cell, and the least that a new snake needs ahead of it.
const SHORTEST_RUN: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: BoardSize,
    /// Row by row. Every other cell can be reached from every other.
    pub walls: Vec<Cell>,
}

/// The rows of a board, and where in the file its top left cell is, counting from 1.
#[derive(Clone)]
struct Rows<'a> {
    rows: Vec<&'a str>,
    first_line: usize,
    first_column: usize,
    lines_per_row: usize,
    is_inside_border: bool,
}

pub fn parse(text: &str) -> Result<Layout, Invalid> {
    // The first is what comes of converting a Windows file's line ends again.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(['\n', '\r']).collect();
    let drawing = Rows::find(&lines)?;
    let size = drawing.size()?;
    let is_wall = |cell: Cell| {
        drawing.rows[cell.y as usize]
            .as_bytes()
            .get(cell.x as usize)
            == Some(&(WALL as u8))
    };

    let floor: Vec<Cell> = size.cells().filter(|&cell| !is_wall(cell)).collect();
    require!(
        floor.len() >= CELLS_PER_SEAT,
        "a map needs at least {CELLS_PER_SEAT} cells of floor"
    );
    let board = Board { size, wrap: false };
    let is_floor = |cell: Cell| size.contains(cell) && !is_wall(cell);
    if let Some(cell) = first_cut_off(board, &floor, is_floor) {
        drawing.check_border_is_straight()?;
        let wrapped = Board { size, wrap: true };
        let what = match first_cut_off(wrapped, &floor, is_floor) {
            Some(_) => "this floor cannot be reached from the rest",
            None => "this floor cannot be reached except by wrapping, which a map must not need",
        };
        return Err(drawing.fault(cell.y as usize, cell.x as usize, what));
    }
    let starts_a_run = |&cell: &Cell| {
        let is_clear = |way| board.ray(cell, way).take(SHORTEST_RUN - 1).all(is_floor);
        is_clear(Direction::Right) || is_clear(Direction::Down)
    };
    require!(
        floor.iter().any(starts_a_run),
        "a snake needs {SHORTEST_RUN} cells of floor in a straight line to start on"
    );
    let walls = size.cells().filter(|&cell| is_wall(cell)).collect();
    Ok(Layout { size, walls })
}

fn without_margin(line: &str) -> &str {
    line.trim_end_matches([' ', '\t'])
}

impl<'a> Rows<'a> {
    /// Spaces at the end of a line are floor only where nothing else shows how wide the map is: in
    /// one that has neither a border nor any dots.
    fn find(lines: &[&'a str]) -> Result<Self, Invalid> {
        let trimmed = Self::between_empty_lines(lines.iter().map(|line| without_margin(line)));
        let trimmed = trimmed.without_indent().single_spaced();
        trimmed.check_characters()?;
        if trimmed.has_border() {
            let inside = &trimmed.rows[1..trimmed.rows.len() - 1];
            return Ok(Self {
                rows: inside.iter().map(|row| &row[1..row.len() - 1]).collect(),
                first_line: trimmed.first_line + trimmed.lines_per_row,
                first_column: trimmed.first_column + 1,
                is_inside_border: true,
                ..trimmed
            });
        }
        if trimmed.has_dots() {
            trimmed.check_first_indent()?;
            return Ok(trimmed);
        }
        if trimmed.lines_per_row > 1 {
            return Ok(trimmed);
        }
        let with_spaces = lines.iter().map(|line| line.trim_end_matches('\t'));
        Ok(Self::between_empty_lines(with_spaces).without_indent())
    }

    /// Spaces before every row are floor, unless a wall shuts them out or dots are the floor.
    fn without_indent(self) -> Self {
        let drawn = || self.rows.iter().filter(|row| !row.trim().is_empty());
        let indent_of = |row: &&str| row.len() - row.trim_start_matches([' ', '\t']).len();
        let indent = drawn().map(indent_of).min().unwrap_or(0);
        let is_walled_off = drawn().all(|row| row[indent..].starts_with(WALL));
        let has_only_dots = self.has_dots() && drawn().all(|row| !row[indent..].contains(' '));
        let unindent = |row: &&'a str| row.get(indent..).unwrap_or_default();
        let unindented = Self {
            rows: self.rows.iter().map(unindent).collect(),
            first_column: self.first_column + indent,
            ..self
        };
        // An empty line is a row of floor that leads through the wall, unless it is only spacing.
        let has_gap = unindented.clone().single_spaced().rows.contains(&"");
        if has_only_dots || (is_walled_off && !has_gap) {
            unindented
        } else {
            self
        }
    }

    /// An empty line is a row of floor, unless as many follow every row, in a map that has dots or
    /// a border, with or without gates.
    fn single_spaced(self) -> Self {
        let after_first_row = self.rows.iter().skip(1);
        let lines_per_row = 1 + after_first_row.take_while(|row| row.is_empty()).count();
        let mut numbered = self.rows.iter().enumerate();
        let is_regular = numbered.all(|(index, row)| row.is_empty() == (index % lines_per_row > 0));
        let closed_up = Self {
            rows: self.rows.iter().step_by(lines_per_row).copied().collect(),
            lines_per_row,
            ..self
        };
        let is_edge = |row: &&str| row.starts_with("##") && row.ends_with("##");
        let ends = [closed_up.rows.first(), closed_up.rows.last()];
        let has_edges = ends.iter().all(|row| row.is_some_and(is_edge));
        if is_regular && closed_up.rows.len() > 2 && (has_edges || closed_up.has_dots()) {
            closed_up
        } else {
            self
        }
    }

    /// A copy that starts at the first dot leaves that line's indent behind.
    fn check_first_indent(&self) -> Result<(), Invalid> {
        let [first, rest @ ..] = &self.rows[..] else {
            return Ok(());
        };
        let is_shifted = |row: &&str| {
            let drawn = row.trim_start();
            row.starts_with(' ') && drawn.len() == first.len() && !drawn.contains(' ')
        };
        if !first.contains(' ') && !rest.is_empty() && rest.iter().all(is_shifted) {
            return Err(self.fault(1, 0, "this line is indented more than the first"));
        }
        Ok(())
    }

    fn has_dots(&self) -> bool {
        self.rows.iter().any(|row| row.contains('.'))
    }

    /// The row and the column count from 0.
    fn fault(&self, row: usize, column: usize, what: &str) -> Invalid {
        let line = self.first_line + row * self.lines_per_row;
        let column = self.first_column + column;
        Invalid(format!("line {line}, column {column}: {what}"))
    }

    fn check_characters(&self) -> Result<(), Invalid> {
        for (row, text) in self.rows.iter().enumerate() {
            for (column, character) in text.chars().enumerate() {
                if !matches!(character, WALL | '.' | ' ') {
                    let what =
                        format!("{character:?} is neither wall (#) nor floor (a dot or a space)");
                    return Err(self.fault(row, column, &what));
                }
            }
        }
        Ok(())
    }

    fn between_empty_lines(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut rows: Vec<&str> = lines.collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        let skipped = rows.iter().take_while(|row| row.is_empty()).count();
        Self {
            rows: rows.split_off(skipped),
            first_line: 1 + skipped,
            first_column: 1,
            lines_per_row: 1,
            is_inside_border: false,
        }
    }

    fn has_border(&self) -> bool {
        let [top, middle @ .., bottom] = &self.rows[..] else {
            return false;
        };
        let is_solid = top.len() >= 2 && top.chars().all(|character| character == WALL);
        let is_closed =
            |row: &&str| row.len() == top.len() && row.starts_with(WALL) && row.ends_with(WALL);
        is_solid && top == bottom && middle.iter().all(is_closed)
    }

    /// What is left outside a crooked border would otherwise be blamed, as floor.
    fn check_border_is_straight(&self) -> Result<(), Invalid> {
        let is_solid = |row: &str| row.trim().starts_with(WALL) && !row.trim().contains(['.', ' ']);
        let [top, .., bottom] = self.rows[..] else {
            return Ok(());
        };
        if self.is_inside_border || !is_solid(top) || !is_solid(bottom) {
            return Ok(());
        }
        for (index, row) in self.rows.iter().enumerate() {
            if row.starts_with(' ') {
                return Err(self.fault(index, 0, "this line is indented more than others"));
            }
            if row.len() != top.len() {
                let what = format!(
                    "this line has {} columns, and the top of the border {}",
                    row.len(),
                    top.len()
                );
                return Err(self.fault(index, row.len().min(top.len()), &what));
            }
        }
        Ok(())
    }

    fn size(&self) -> Result<BoardSize, Invalid> {
        let limit = usize::from(MAX_SIDE);
        let too_large = format!("a map is at most {MAX_SIDE}x{MAX_SIDE}");
        if let Some(index) = self.rows.iter().position(|row| row.len() > limit) {
            return Err(self.fault(index, limit, &too_large));
        }
        let rows = self.rows.len();
        if rows > limit {
            return Err(self.fault(limit, 0, &too_large));
        }
        let cols = self.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        BoardSize::new(rows as u16, cols as u16).map_err(|_| {
            Invalid(format!(
                "a map is at least {MIN_SIDE}x{MIN_SIDE} inside any border, and this is {rows}x{cols}"
            ))
        })
    }
}

/// The first cell of the floor that is not joined to its largest part.
fn first_cut_off(board: Board, floor: &[Cell], is_floor: impl Fn(Cell) -> bool) -> Option<Cell> {
    let mut seen = vec![false; board.size.area()];
    let mut is_new = |cell: Cell| match board.size.index(cell) {
        Some(index) if is_floor(cell) => !std::mem::replace(&mut seen[index], true),
        _ => false,
    };
    // The first cell of each part, and how many it has.
    let mut parts: Vec<(Cell, usize)> = Vec::new();
    for &first in floor {
        let mut frontier = Vec::from_iter(is_new(first).then_some(first));
        let mut count = 0;
        while let Some(cell) = frontier.pop() {
            count += 1;
            frontier.extend(
                board
                    .neighbours(cell)
                    .into_iter()
                    .filter(|&next| is_new(next)),
            );
        }
        if count > 0 {
            parts.push((first, count));
        }
    }
    let &(largest, _) = parts.iter().rev().max_by_key(|&&(_, count)| count)?;
    parts
        .into_iter()
        .map(|(first, _)| first)
        .find(|&first| first != largest)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::Map;

    const PLAIN: &str = "......\n..#...\n......\n.....#\n";
    const BORDERED: &str = "########\n#      #\n#  #   #\n#      #\n#     ##\n########\n";

    #[test]
    fn a_map_is_the_same_however_it_is_drawn_or_saved() {
        let expected = Layout {
            size: BoardSize::of(4, 6),
            walls: vec![Cell::new(2, 1), Cell::new(5, 3)],
        };
        let short_lines = "......\n  #\n\n     #";
        let only_spaces = "      \n  #\n\n     #\n";
        for text in [PLAIN, BORDERED, short_lines, only_spaces] {
            for line_end in ["\n", "\r\n", "\r"] {
                let saved = format!("\n\n{text}\n\n").replace('\n', line_end);
                assert_eq!(parse(&saved).as_ref(), Ok(&expected), "{saved:?}");
            }
        }
        for text in [PLAIN, BORDERED] {
            let with_margins = format!(" \n{text}").replace('\n', "  \t\n");
            assert_eq!(parse(&with_margins).as_ref(), Ok(&expected));
            for between_rows in ["\n\n", "\n\n\n", "\r\r\n", "\n    ", "\n\t", "\n \n  "] {
                let pasted = format!("\n{text}").replace('\n', between_rows);
                assert_eq!(parse(&pasted).as_ref(), Ok(&expected), "{pasted:?}");
            }
        }
    }

    #[test]
    fn a_border_with_gates_may_be_double_spaced() {
        let gated = "###  ###\n#      #\n#  #   #\n#      #\n#      #\n###  ###";
        assert_eq!(parse(&gated.replace('\n', "\n\n")), parse(gated));
        assert_eq!(parse(gated).unwrap().size, BoardSize::of(6, 8));
    }

    #[test]
    fn where_spaces_are_the_floor_an_indent_and_empty_lines_are_floor_too() {
        let pillars = parse(" # # \n\n # # \n\n # # ").unwrap();
        assert_eq!(pillars.size, BoardSize::of(5, 5));
    }

    #[test]
    fn a_bad_map_is_refused_with_its_line_and_column() {
        let wide = format!("\n....\n{}\n....\n....", ".".repeat(251));
        let tall = "....\n".repeat(251);
        for (text, complaint) in [
            ("\n....\n..x.\n", "line 3, column 3: 'x' is neither"),
            ("....\n\t...\n", "line 2, column 1: '\\t' is neither"),
            ("..é\x1b", "line 1, column 3: 'é' is neither"),
            (
                ".#....\n##....\n......\n......",
                "line 1, column 1: this floor cannot",
            ),
            (
                "\n########\n#......#\n#......#\n#....###\n#....#.#\n########",
                "line 6, column 7: this floor cannot",
            ),
            (
                "######\n#....#\n#.....#\n#....#\n#....#\n######",
                "line 3, column 7: this line has 7 columns, and the top of the border 6",
            ),
            (
                "######\n #....#\n #....#\n #....#\n #....#\n ######",
                "line 2, column 1: this line is indented more",
            ),
            (
                "......\n  ..#...\n  ......\n  .....#",
                "line 2, column 1: this line is indented more",
            ),
            ("  ....\n\n  ..x.\n\n  ....", "line 3, column 5: 'x'"),
            (
                "....#.\n....#.\n....#.\n....#.",
                "line 1, column 6: this floor cannot be reached except by wrapping",
            ),
            (&wide, "line 3, column 251: a map is at most"),
            (&tall, "line 251, column 1: a map is at most"),
            (
                "#####\n#...#\n#####",
                "a map is at least 4x4 inside any border, and this is 1x3",
            ),
            ("", "a map is at least 4x4"),
            ("...#\n....\n....\n....", "a map needs at least 16"),
            (
                "..####\n...###\n#...##\n##...#\n###...\n####..",
                "a snake needs 4 cells",
            ),
        ] {
            let refusal = parse(text).unwrap_err().0;
            assert!(refusal.starts_with(complaint), "{text:?}: {refusal}");
        }
        let largest = format!("{}\n", ".".repeat(250)).repeat(250);
        assert_eq!(parse(&largest).unwrap().size, BoardSize::of(250, 250));
    }

    #[test]
    fn a_maps_name_follows_its_layout_and_not_how_that_is_drawn() {
        let name = |title: &str, text: &str| Map::from_drawing(title, text).unwrap().to_string();
        assert_eq!(name("Cross", PLAIN), name("cross", BORDERED));
        assert_ne!(
            name("cross", PLAIN),
            name("cross", &PLAIN.replacen('#', ".", 1))
        );
        assert!(name("a very long name for a file", PLAIN).starts_with("a very long#"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn any_text_is_refused_or_has_its_walls_on_the_board(text in "([#. ]{0,3}\\.{0,6}[#\t]?[\r\n]){0,9}|[#\n]{0,20}") {
            if let Ok(layout) = parse(&text) {
                prop_assert!(layout.walls.iter().all(|&wall| layout.size.contains(wall)));
            }
        }
    }
}
