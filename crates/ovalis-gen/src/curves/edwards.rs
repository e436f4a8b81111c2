//! The twisted Edwards and Montgomery curves. An OID here is that of an algorithm in RFC 8410.

use super::{Form, PRIME, Row};

const EDWARDS: Row = Row { form: Form::TwistedEdwards, cofactor: 4, ..PRIME };

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "numsp256t1",
        standards: &["draft-black-numscurves-02"],
        modulus: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff43",
        a: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff42",
        b: "3bee",
        gx: "d",
        gy: "7d0ab41e2a1276dba3d330b39fa046bfbe2a6d63824d303f707f6fb5331cadba",
        order: "3fffffffffffffffffffffffffffffffbe6aa55ad0a6bc64e5b84e6f1122b4ad",
        ..EDWARDS
    },
    Row {
        name: "numsp384t1",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec3",
        a: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec2",
        b: "5158a",
        gx: "8",
        gy: "749cdaba136ce9b65bd4471794aa619daa5c7b4c930bff8ebd798a8ae753c6d72f003860febabad534a4acf5fa7f5bee",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffecd7d11ed5a259a25a13a0458e39f4e451d6d71f70426e25",
        ..EDWARDS
    },
    Row {
        name: "numsp512t1",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdc7",
        a: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdc6",
        b: "9baa8",
        gx: "20",
        gy: "7d67e841dc4c467b605091d80869212f9ceb124bf726973f9ff048779e1d614e62ae2ece5057b5dad96b7a897c1d72799261134638750f4f0cb91027543b1c5e",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa7e50809efdabbb9a624784f449545f0dcea5ff0cb800f894e78d1cb0b5f0189",
        ..EDWARDS
    },
    Row {
        name: "Curve25519",
        aliases: &["X25519"],
        oids: &["1.3.101.110"],
        standards: &["RFC 7748"],
        form: Form::Montgomery,
        modulus: "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
        a: "76d06",
        b: "1",
        gx: "9",
        gy: "20ae19a1b8a086b4e01edd2c7748d14c923d4d7e6d7c61b229e9c5a27eced3d9",
        order: "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
        cofactor: 8,
    },
    Row {
        name: "Ed25519",
        aliases: &["edwards25519"],
        oids: &["1.3.101.112"],
        standards: &["RFC 8032"],
        modulus: "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
        a: "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec",
        b: "52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3",
        gx: "216936d3cd6e53fec0a4e231fdd6dc5c692cc7609525a7b2c9562d608f25d51a",
        gy: "6666666666666666666666666666666666666666666666666666666666666658",
        order: "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
        cofactor: 8,
        ..EDWARDS
    },
    Row {
        name: "Curve448",
        aliases: &["X448"],
        oids: &["1.3.101.111"],
        standards: &["RFC 7748"],
        form: Form::Montgomery,
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
        a: "262a6",
        b: "1",
        gx: "5",
        gy: "7d235d1295f5b1f66c98ab6e58326fcecbae5d34f55545d060f75dc28df3f6edb8027e2346430d211312c4b150677af76fd7223d457b5b1a",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffffffffff7cca23e9c44edb49aed63690216cc2728dc58f552378c292ab5844f3",
        ..EDWARDS
    },
    Row {
        name: "Ed448",
        aliases: &["edwards448"],
        oids: &["1.3.101.113"],
        standards: &["RFC 8032"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
        a: "1",
        b: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffff6756",
        gx: "4f1970c66bed0ded221d15a622bf36da9e146570470f1767ea6de324a3d3a46412ae1af72ab66511433b80e18b00938e2626a82bc70cc05e",
        gy: "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffffffffff7cca23e9c44edb49aed63690216cc2728dc58f552378c292ab5844f3",
        ..EDWARDS
    },
];
