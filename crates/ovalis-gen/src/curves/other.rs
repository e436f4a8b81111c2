//! The prime Weierstrass curves of ANSI X9.62, WAP WTLS, NUMS, ANSSI and SM2.

use super::{PRIME, Row};

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "prime192v2",
        oids: &["1.2.840.10045.3.1.2"],
        standards: &["ANSI X9.62"],
        modulus: "fffffffffffffffffffffffffffffffeffffffffffffffff",
        a: "fffffffffffffffffffffffffffffffefffffffffffffffc",
        b: "cc22d6dfb95c6b25e49c0d6364a4e5980c393aa21668d953",
        gx: "eea2bae7e1497842f2de7769cfe9c989c072ad696f48034a",
        gy: "6574d11d69b6ec7a672bb82a083df2f2b0847de970b2de15",
        order: "fffffffffffffffffffffffe5fb1a724dc80418648d8dd31",
        ..PRIME
    },
    Row {
        name: "prime192v3",
        oids: &["1.2.840.10045.3.1.3"],
        standards: &["ANSI X9.62"],
        modulus: "fffffffffffffffffffffffffffffffeffffffffffffffff",
        a: "fffffffffffffffffffffffffffffffefffffffffffffffc",
        b: "22123dc2395a05caa7423daeccc94760a7d462256bd56916",
        gx: "7d29778100c65a1da1783716588dce2b8b4aee8e228f1896",
        gy: "38a90f22637337334b49dcb66a6dc8f9978aca7648a943b0",
        order: "ffffffffffffffffffffffff7a62d031c83f4294f640ec13",
        ..PRIME
    },
    Row {
        name: "prime239v1",
        oids: &["1.2.840.10045.3.1.4"],
        standards: &["ANSI X9.62"],
        modulus: "7fffffffffffffffffffffff7fffffffffff8000000000007fffffffffff",
        a: "7fffffffffffffffffffffff7fffffffffff8000000000007ffffffffffc",
        b: "6b016c3bdcf18941d0d654921475ca71a9db2fb27d1d37796185c2942c0a",
        gx: "ffa963cdca8816ccc33b8642bedf905c3d358573d3f27fbbd3b3cb9aaaf",
        gy: "7debe8e4e90a5dae6e4054ca530ba04654b36818ce226b39fccb7b02f1ae",
        order: "7fffffffffffffffffffffff7fffff9e5e9a9f5d9071fbd1522688909d0b",
        ..PRIME
    },
    Row {
        name: "prime239v2",
        oids: &["1.2.840.10045.3.1.5"],
        standards: &["ANSI X9.62"],
        modulus: "7fffffffffffffffffffffff7fffffffffff8000000000007fffffffffff",
        a: "7fffffffffffffffffffffff7fffffffffff8000000000007ffffffffffc",
        b: "617fab6832576cbbfed50d99f0249c3fee58b94ba0038c7ae84c8c832f2c",
        gx: "38af09d98727705120c921bb5e9e26296a3cdcf2f35757a0eafd87b830e7",
        gy: "5b0125e4dbea0ec7206da0fc01d9b081329fb555de6ef460237dff8be4ba",
        order: "7fffffffffffffffffffffff800000cfa7e8594377d414c03821bc582063",
        ..PRIME
    },
    Row {
        name: "prime239v3",
        oids: &["1.2.840.10045.3.1.6"],
        standards: &["ANSI X9.62"],
        modulus: "7fffffffffffffffffffffff7fffffffffff8000000000007fffffffffff",
        a: "7fffffffffffffffffffffff7fffffffffff8000000000007ffffffffffc",
        b: "255705fa2a306654b1f4cb03d6a750a30c250102d4988717d9ba15ab6d3e",
        gx: "6768ae8e18bb92cfcf005c949aa2c6d94853d0e660bbf854b1c9505fe95a",
        gy: "1607e6898f390c06bc1d552bad226f3b6fcfe48b6e818499af18e3ed6cf3",
        order: "7fffffffffffffffffffffff7fffff975deb41b3a6057c3c432146526551",
        ..PRIME
    },
    Row {
        name: "wap-wsg-idm-ecid-wtls8",
        oids: &["2.23.43.1.4.8"],
        standards: &["WAP WTLS"],
        modulus: "fffffffffffffffffffffffffde7",
        a: "0",
        b: "3",
        gx: "1",
        gy: "2",
        order: "100000000000001ecea551ad837e9",
        ..PRIME
    },
    Row {
        name: "wap-wsg-idm-ecid-wtls9",
        oids: &["2.23.43.1.4.9"],
        standards: &["WAP WTLS"],
        modulus: "fffffffffffffffffffffffffffffffffffc808f",
        a: "0",
        b: "3",
        gx: "1",
        gy: "2",
        order: "100000000000000000001cdc98ae0e2de574abf33",
        ..PRIME
    },
    Row {
        name: "numsp256d1",
        standards: &["draft-black-numscurves-02"],
        modulus: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff43",
        a: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff40",
        b: "25581",
        gx: "1",
        gy: "696f1853c1e466d7fc82c96cceeedd6bd02c2f9375894ec10bf46306c2b56c77",
        order: "ffffffffffffffffffffffffffffffffe43c8275ea265c6020ab20294751a825",
        ..PRIME
    },
    Row {
        name: "numsp384d1",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec3",
        a: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec0",
        b: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff77bb",
        gx: "2",
        gy: "3c9f82cb4b87b4dc71e763e0663e5dbd8034ed422f04f82673330dc58d15ffa2b4a3d0bad5d30f865bcbbf503ea66f43",
        order: "ffffffffffffffffffffffffffffffffffffffffffffffffd61eaf1eeb5d6881beda9d3d4c37e27a604d81f67b0e61b9",
        ..PRIME
    },
    Row {
        name: "numsp512d1",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdc7",
        a: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdc4",
        b: "1d99b",
        gx: "2",
        gy: "1c282eb23327f9711952c250ea61ad53fcc13031cf6dd336e0b9328433afbdd8cc5a1c1f0c716fdc724dde537c2b0adb00bb3d08dc83755b205cc30d7f83cf28",
        order: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff5b3ca4fb94e7831b4fc258ed97d0bdc63b568b36607cd243ce153f390433555d",
        ..PRIME
    },
    // The short Weierstrass forms of the twisted Edwards curves, which is where their keys are.
    Row {
        name: "numsp256t1-weierstrass",
        standards: &["draft-black-numscurves-02"],
        modulus: "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff43",
        a: "dcb81f1a4360d3429892213fcf3cd9f9ee00322606860044fe1111d0ed4e2f2f",
        b: "ec0e4d4ba7a03705f948dc20f42a681f34e584cd5611209285584e6ae0dd8138",
        gx: "4e345e19e06e104b092f96c444cca2a4c4492c38467a134ca9438e17ed4bcc13",
        gy: "1362aed77a8350f2810bea97de9279d95323cdcf7772cd13998be4e490250b00",
        order: "3fffffffffffffffffffffffffffffffbe6aa55ad0a6bc64e5b84e6f1122b4ad",
        cofactor: 4,
        ..PRIME
    },
    Row {
        name: "numsp384t1-weierstrass",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec3",
        a: "f46ee62cbec4e563ebb05163a29dc61a354a0852d72d179f45ed8bd1fb81ebdbc97cf5c7bc61bd9e51803ed298816cff",
        b: "5047b8115b09e1f181ccc8896201795af2a3d478bde4dfb1192a519288cd5ccaa33c5c858112e0769de6110450854799",
        gx: "f0c25c90ae56bc9c0a16951576713589e0e73273f485bcd088ec2837457486d3240bfe27f08fe39343634b077d5e79bf",
        gy: "20276a9047774d442954237c59f97bba9daa915bf1e32c5060012fec06f4f71a8716d70c19f957498346d440f5725c32",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffecd7d11ed5a259a25a13a0458e39f4e451d6d71f70426e25",
        cofactor: 4,
        ..PRIME
    },
    Row {
        name: "numsp512t1-weierstrass",
        standards: &["draft-black-numscurves-02"],
        modulus: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdc7",
        a: "5033da41c3c4e263c2d7aafaab6f70d56f8928d139c91dffd4dbce4fd2b2ff2f29925fc689d534a4726430e9426b4e900982a8894a4f285699bb70340ae1a708",
        b: "c41d1fb5a45c7fe617ee1f7efaa904fc8c3001ca4f73bc7abe7336bd4e83a037ad2d1210bf14f1985da47a2a18974b35620e37e0f70a76555f8b668d355f5a56",
        gx: "e828c7b632846efc7c2276f65393ea5d335dc3627e522b51b47585b0fd1223819de93f1692c00f29ca39b7d1d50db9691d7871e2f7560e4f75186a03c31e25be",
        gy: "878e6dad360493b263f06f22a7fb10edfb82dd1ce7804c78196f8cf9bf1e82d84d2e250ae9de4ea81c0a5f9c4e4a4baf621929c6697ff5ea7c2edd716120d32f",
        order: "3fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa7e50809efdabbb9a624784f449545f0dcea5ff0cb800f894e78d1cb0b5f0189",
        cofactor: 4,
        ..PRIME
    },
    Row {
        name: "FRP256v1",
        oids: &["1.2.250.1.223.101.256.1"],
        standards: &["ANSSI (JORF, 2011)"],
        modulus: "f1fd178c0b3ad58f10126de8ce42435b3961adbcabc8ca6de8fcf353d86e9c03",
        a: "f1fd178c0b3ad58f10126de8ce42435b3961adbcabc8ca6de8fcf353d86e9c00",
        b: "ee353fca5428a9300d4aba754a44c00fdfec0c9ae4b1a1803075ed967b7bb73f",
        gx: "b6b3d4c356c139eb31183d4749d423958c27d2dcaf98b70164c97a2dd98f5cff",
        gy: "6142e0f7c8b204911f9271f0f3ecef8c2701c307e8e4c9e183115a1554062cfb",
        order: "f1fd178c0b3ad58f10126de8ce42435b53dc67e140d2bf941ffdd459c6d655e1",
        ..PRIME
    },
    Row {
        name: "SM2",
        aliases: &["sm2p256v1"],
        oids: &["1.2.156.10197.1.301"],
        standards: &["GB/T 32918 (SM2)"],
        modulus: "fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff",
        a: "fffffffeffffffffffffffffffffffffffffffff00000000fffffffffffffffc",
        b: "28e9fa9e9d9f5e344d5a9e4bcf6509a7f39789f515ab8f92ddbcbd414d940e93",
        gx: "32c4ae2c1f1981195f9904466a39c9948fe30bbff2660be1715a4589334c74c7",
        gy: "bc3736a2f4f6779c59bdcee36b692153d0a9877cc62a474002df32e52139f0a0",
        order: "fffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123",
        ..PRIME
    },
];
