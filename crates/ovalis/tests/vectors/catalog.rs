//! The catalogue against an independent compilation of the standards' constants.

use ovalis::int::Uint;
use ovalis::{Curve, catalog};
use ovalis_testkit::data_json;

use crate::hex_field;

pub fn published_parameters() {
    let published = data_json("curves/curves.json");
    let entries = published["curves"].as_array().unwrap();
    // Three more are the Weierstrass forms of the NUMS t1 curves, which the suite derives again.
    assert_eq!((entries.len(), catalog::all().len()), (106, 109));

    for entry in entries {
        let curve = Curve::named(entry["name"].as_str().unwrap()).unwrap();
        assert_eq!(curve.name(), entry["name"].as_str());
        assert_eq!(curve.names().unwrap().oids.first().copied(), entry["oid"].as_str());
        let aliases = entry["aliases"].as_array().unwrap().iter();
        let oids = entry["other_oids"].as_object().unwrap().values().chain([&entry["oid"]]);
        for name in aliases.chain(oids).filter_map(|name| name.as_str()) {
            assert_eq!(Curve::named(name).unwrap().name(), curve.name(), "{name}");
        }

        let ours = curve.parameters();
        let number = |object, name| Uint::from_be_bytes(&hex_field(object, name)).unwrap();
        let modulus = if entry["field"]["type"] == "binary" { "polynomial" } else { "p" };
        assert_eq!(ours.modulus, number(&entry["field"], modulus));
        let b = if entry["form"] == "twisted-edwards" { "d" } else { "b" };
        let numbers = ["a", b, "gx", "gy", "order"].map(|name| number(entry, name));
        assert_eq!([ours.a, ours.b, ours.gx, ours.gy, ours.order], numbers);
        assert_eq!(ours.cofactor, Uint::from_word(entry["cofactor"].as_u64().unwrap() as _));
        assert_eq!(curve.field_bits(), entry["field"]["bits"]);
        assert_eq!(curve.embedding_degree().map(u64::from), entry["embedding_degree"].as_u64());
    }
}
