//! Blocks 10 and 9: groups of attributes, and lists of groups. Only those of functions themselves are kept.

use super::{Decoded, Filling, TOO_SHORT, each_record, first};
use crate::{Attribute, ErrorKind, Name, Result, bitstream::Cursor, code::attribute, ids::Span};

pub(super) fn read_groups(
    cursor: &mut Cursor<'_>,
    table: &mut Filling<'_>,
    attributes: &mut Vec<Attribute>,
    groups: &mut Vec<(u64, Span)>,
) -> Result<()> {
    each_record(cursor, |code, operands| {
        let [group, slot] = first(operands)?;
        if code == attribute::GROUP && slot == attribute::FUNCTION_SLOT {
            let start = attributes.len();
            let mut rest = &operands[2..];
            while !rest.is_empty() {
                attributes.push(decode(&mut rest, table)?);
            }
            groups.push((group, Span::between(start, attributes.len())));
        }
        Ok(())
    })?;
    groups.sort_unstable_by_key(|&(group, _)| group);
    Ok(())
}

fn decode(rest: &mut &[u64], table: &mut Filling<'_>) -> Decoded<Attribute> {
    let number = |rest: &mut &[u64]| rest.split_off_first().copied().ok_or(TOO_SHORT);
    let mut text = |rest: &mut &[u64]| {
        let length = rest.iter().position(|&letter| letter == 0).ok_or(TOO_SHORT)?;
        let name = table.name(&rest[..length]);
        *rest = &rest[length + 1..];
        Decoded::Ok(name)
    };
    Ok(match number(rest)? {
        attribute::FLAG => Attribute::Known(number(rest)? as u32, None),
        attribute::NUMBER => Attribute::Known(number(rest)? as u32, Some(number(rest)?)),
        attribute::KEY => Attribute::Text(text(rest)?, Name::default()),
        attribute::KEY_AND_VALUE => Attribute::Text(text(rest)?, text(rest)?),
        number => {
            return Err(ErrorKind::NotDxil {
                what: "attribute of kind",
                number,
            });
        }
    })
}

pub(super) fn read_lists(
    cursor: &mut Cursor<'_>,
    groups: &[(u64, Span)],
    lists: &mut Vec<Span>,
) -> Result<()> {
    each_record(cursor, |code, members| {
        let find = |member: &u64| groups.binary_search_by_key(member, |&(group, _)| group).ok();
        let own = members.iter().find_map(find).filter(|_| code == attribute::LIST);
        lists.push(own.map_or(Span::default(), |index| groups[index].1));
        Ok(())
    })
}
