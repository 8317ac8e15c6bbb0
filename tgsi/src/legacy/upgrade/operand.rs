//! Sources: extended swizzles, modifiers and addresses.
//!
//! In 2009 every register held floats, `ADDR` too. Now addresses are integers, so they are converted wherever
//! they enter or leave that file.

use super::{Upgrade, Upgraded, file, refuse};
use crate::{
    File, Index, Indirect, Lane, Mask, Opcode, Register, Src,
    legacy::{self, Selector, token::SrcExtSwz},
};

impl Upgrade {
    pub(super) fn source(&mut self, item: &legacy::Src) -> Upgraded<Src> {
        let register = self.register(item.file, item.register, item.dimension)?;
        let mut value = Src {
            swizzle: item.swizzle,
            ..register.src()
        };
        if register.file == File::ADDR {
            value = self.out.vector(Opcode::I2F, &[value]);
        }
        if let Some(selectors) = item.selectors {
            value = self.select(value, selectors)?;
        }
        if item.negate {
            value = -value;
        }
        let modifiers = item.modifiers.unwrap_or_default();
        if modifiers.complement {
            let one = self.out.constant(1.0);
            value = self.out.vector(Opcode::ADD, &[one, -value]);
        }
        if modifiers.bias {
            let half = self.out.constant(0.5);
            value = self.out.vector(Opcode::ADD, &[value, -half]);
        }
        if modifiers.scale_2x {
            value = self.out.vector(Opcode::ADD, &[value, value]);
        }
        if modifiers.absolute {
            value = value.abs();
        }
        Ok(if modifiers.negate { -value } else { value })
    }

    /// Of two indices, the register's own was the outer one. Now the dimension is.
    pub(super) fn register(
        &mut self,
        own_file: legacy::File,
        own: legacy::Index,
        inner: Option<legacy::Index>,
    ) -> Upgraded<Register> {
        if own_file == legacy::File::CONST && inner.is_some() && own.indirect.is_some() {
            return refuse("an indirect choice among undeclared constant buffers");
        }
        let own = self.index(own)?;
        let (Index { index, indirect }, dimension) = match inner {
            Some(inner) => (self.index(inner)?, Some(own)),
            None => (own, None),
        };
        Ok(Register {
            file: file(own_file)?,
            index,
            indirect,
            dimension,
        })
    }

    fn index(&mut self, legacy::Index { index, indirect }: legacy::Index) -> Upgraded<Index> {
        let Some(address) = indirect else {
            return Ok(Index {
                index,
                indirect: None,
            });
        };
        let mut value = Src {
            swizzle: address.swizzle,
            ..Register::new(file(address.file)?, address.index).src()
        };
        if value.register.file != File::ADDR {
            value = self.out.scalar(Opcode::F2I, &[value]);
        }
        let Register {
            file,
            index: register,
            ..
        } = value.register;
        Ok(Index {
            index,
            indirect: Some(Indirect {
                file,
                index: register,
                lane: value.swizzle.get(Lane::X),
                array: 0,
            }),
        })
    }

    /// One `MOV` for each register and sign that the lanes draw on, or none if that is only one.
    fn select(&mut self, value: Src, word: SrcExtSwz) -> Upgraded<Src> {
        let mut picks = [value; 4];
        for (lane, selector) in Lane::XYZW.into_iter().zip(word.selectors()) {
            let pick = match selector {
                Selector::ZERO => self.out.constant(0.0),
                Selector::ONE => self.out.constant(1.0),
                Selector(number @ 0..4) => value.lane(Lane::from_index(number.into())),
                other => return refuse(format!("the selector {other}")),
            };
            picks[lane.index()] = if word.negate.has(lane as u8) { -pick } else { pick };
        }
        let swizzle = crate::Swizzle::from_lanes(picks.map(|pick| pick.swizzle.get(Lane::X)));
        let picks = picks.map(|pick| Src { swizzle, ..pick });
        if picks == [picks[0]; 4] {
            return Ok(picks[0]);
        }
        let result = self.out.scratch();
        for (position, pick) in picks
            .iter()
            .enumerate()
            .filter(|&(position, pick)| !picks[..position].contains(pick))
        {
            let same = (position..4).filter(|&other| picks[other] == *pick);
            let mask = same.fold(Mask::NONE, |mask, other| mask | Lane::from_index(other).into());
            self.out.emit(Opcode::MOV, result.masked(mask), &[*pick]);
        }
        Ok(result.src())
    }
}
