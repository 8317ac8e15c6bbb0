//! The layers of the scene's one texture.

/// Texels along each side of a layer.
pub const SIZE: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Paving,
    Bricks,
    Rune,
    Crystal,
}

/// It reads the right way round only if nothing on the way to the picture is flipped.
const RUNE: [&[u8; SIZE]; SIZE] = [
    b"................",
    b"................",
    b".....#######....",
    b"....########....",
    b"....##....##....",
    b"....##..........",
    b"....##..........",
    b"....#######.....",
    b".....#######....",
    b"..........##....",
    b"..........##....",
    b"..........##....",
    b"....########.#..",
    b"....#######.....",
    b"................",
    b"................",
];

impl Pattern {
    pub const ALL: [Self; 4] = [Self::Paving, Self::Bricks, Self::Rune, Self::Crystal];

    /// How much red, green and blue a texel reflects, and how much it glows.
    pub fn texel(self, x: usize, y: usize) -> [u8; 4] {
        let (shade, glow) = match self {
            Self::Paving if x == 0 || y == 0 => (175, 0),
            Self::Paving if x == 1 || y == 1 => (255, 0),
            Self::Paving => (232, 0),
            Self::Bricks => {
                let along = (x + y / 4 % 2 * 4) % SIZE;
                let is_mortar = y % 4 == 3 || along % 8 == 7;
                (
                    if is_mortar {
                        150
                    } else {
                        [255, 215, 235][(along / 8 + y / 4) % 3]
                    },
                    0,
                )
            }
            Self::Rune if RUNE[y][x] == b'#' => (0, 255),
            Self::Rune => (255, 0),
            Self::Crystal => (255, 40),
        };
        [shade, shade, shade, glow]
    }

    /// Every layer, row by row.
    pub fn texels() -> Vec<[u8; 4]> {
        let layer = |pattern: Self| (0..SIZE * SIZE).map(move |at| pattern.texel(at % SIZE, at / SIZE));
        Self::ALL.into_iter().flat_map(layer).collect()
    }
}
