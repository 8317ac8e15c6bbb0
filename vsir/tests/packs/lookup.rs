//! What goes into a pack comes out, by name and by key.

use vsir::{ErrorKind, Target, Translator, pack::Pack};

use crate::{COMPUTE, PIXEL, SHADERS, VERTEX, key_of, options, pack_of, translation_of};

fn names<'p>(pack: &'p Pack<'_>) -> Vec<&'p str> {
    pack.entries().map(|entry| entry.name()).collect()
}

#[test]
fn entries_are_found_by_name_and_by_key() {
    let file = pack_of(SHADERS).to_bytes();
    let pack = Pack::open(&file).unwrap();
    assert_eq!(names(&pack), SHADERS.map(|(name, _)| name));
    for (name, source) in SHADERS {
        assert_eq!(pack.get(name).unwrap().translation(), Ok(translation_of(source)));
        assert_eq!(pack.get(name).unwrap().key(), Some(key_of(source)));
        assert_eq!(pack.find(key_of(source)).unwrap().name(), name);
    }
    assert!(pack.get("FILL.CS").is_none());
    assert!((0..=255).all(|other| pack.find(key_of(&[other])).is_none()));
    assert_eq!(pack.into_owned(), pack_of(SHADERS));
}

#[test]
fn the_order_of_insertion_does_not_change_the_file() {
    assert_eq!(
        pack_of(SHADERS).to_bytes(),
        pack_of(SHADERS.into_iter().rev()).to_bytes()
    );
}

#[test]
fn a_pack_may_be_empty_and_a_name_may_be_any_text() {
    assert!(Pack::open(&Pack::new().to_bytes()).unwrap().is_empty());
    let long = "n".repeat(70_000);
    let odd = ["", "\0", "\x1b[2J\n", "../../up", &long, "影"];
    let file = pack_of(odd.map(|name| (name, COMPUTE))).to_bytes();
    assert_eq!(names(&Pack::open(&file).unwrap()), odd);
}

#[test]
fn a_key_goes_with_the_last_entry_that_has_it() {
    let mut pack = pack_of([("a", PIXEL), ("b", PIXEL), ("c", VERTEX), ("d", COMPUTE)]);
    assert!(pack.remove("a") && !pack.remove("a"));
    assert_eq!(pack.find(key_of(PIXEL)).unwrap().name(), "b");
    assert!(pack.insert("b", None, &translation_of(COMPUTE)));
    assert!(pack.find(key_of(PIXEL)).is_none());
    pack.retain(|entry| entry.name() != "c");
    assert!(pack.find(key_of(VERTEX)).is_none());
    assert_eq!(names(&pack), ["b", "d"]);
    assert_eq!(Pack::open(&pack.to_bytes()).unwrap(), pack);
}

#[test]
fn a_cache_translates_only_what_it_lacks() {
    let (mut cache, mut translator) = (Pack::new(), Translator::new(options()));
    // Stored under the wrong key, so that a hit can be told from a new translation.
    cache.insert("planted", Some(key_of(VERTEX)), &translation_of(COMPUTE));
    assert_eq!(
        cache.translate(&mut translator, VERTEX).unwrap(),
        translation_of(COMPUTE)
    );

    assert_eq!(
        cache.translate(&mut translator, PIXEL).unwrap(),
        translation_of(PIXEL)
    );
    assert_eq!(
        cache.get(&key_of(PIXEL).to_string()).unwrap().translation(),
        Ok(translation_of(PIXEL))
    );

    translator.options_mut().target = Target::Vulkan13;
    assert_eq!(
        cache.translate(&mut translator, VERTEX).unwrap(),
        translator.translate(VERTEX).unwrap()
    );
    assert!(matches!(
        cache.translate(&mut translator, b"").unwrap_err().kind(),
        ErrorKind::Empty
    ));
    assert_eq!(cache.len(), 3);
}

#[test]
fn a_cache_mends_a_damaged_entry() {
    let whole = pack_of(SHADERS).to_bytes();
    let mut damaged = whole.clone();
    *damaged.last_mut().unwrap() ^= 1;
    let mut cache = Pack::open(&damaged).unwrap();
    assert_eq!(
        cache.translate(&mut Translator::new(options()), VERTEX).unwrap(),
        translation_of(VERTEX)
    );
    assert_eq!(cache.to_bytes(), whole);
}
