//! HLSL's `printf` and `errorf`, which are custom data.
//!
//! The words are an id, a format, the text's length, the number of operands and their length in words, then
//! the operands, and then the text with at least one NUL.

use super::{
    Operands, Words,
    decode::bytes_of,
    model::{EncodeError, Operand},
};

/// The mnemonics, and the ids that the debug layer reports them under.
pub(super) const MESSAGE_KINDS: [(&str, u32); 2] = [("printf", 0x20_0102), ("errorf", 0x20_0103)];

const PRINTF_FORMAT: u32 = 1;

pub(super) struct Message {
    pub id: u32,
    pub text: Vec<u8>,
    pub operands: Vec<Operand>,
}

impl Message {
    /// The message in `words`, if writing it gives them back.
    pub fn read(words: &[u32]) -> Option<Self> {
        let (&[id, _, text_length, operand_count, _], rest) = words.split_first_chunk()?;
        let bytes = bytes_of(rest);
        let mut reader = Operands::new(Words::new(&bytes), 0, 0);
        let operands = (0..operand_count)
            .map(|_| reader.read().ok().map(Operand::from))
            .collect::<Option<_>>()?;
        let text = reader.rest().as_bytes().get(..text_length as usize)?.to_vec();
        Some(Self { id, text, operands })
            .filter(|message| message.to_words().is_ok_and(|again| again == words))
    }

    pub fn to_words(&self) -> Result<Vec<u32>, EncodeError> {
        let count = |count: usize| u32::try_from(count).map_err(|_| EncodeError::TooLong);
        let mut words = vec![
            self.id,
            PRINTF_FORMAT,
            count(self.text.len())?,
            count(self.operands.len())?,
            0,
        ];
        self.operands
            .iter()
            .try_for_each(|operand| operand.encode(&mut words, 0))?;
        words[4] = count(words.len() - 5)?;
        words.extend(Words::new(&[&self.text[..], &[0; 4]].concat()).iter());
        Ok(words)
    }
}
