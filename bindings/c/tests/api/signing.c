#include "check.h"

// RFC 6979, A.2: signatures on "sample".
static const struct ecdsa {
    const char *curve, *hash, *secret, *point, *signature;
} ECDSA[] = {
    {"P-256", "SHA-256", "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721",
     "0460fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29f"
     "b67903fe1008b8bc99a41ae9e95628bc64f2f1b20c2d7e9f5177a3c294d44622"
     "99",
     "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716"
     "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8"},
    {"P-192", "SHA-1", "6fab034934e4c0fc9ae67f5b5659a9d7d1fefd187ee09fd4",
     "04ac2c77f529f91689fea0ea5efec7f210d8eea0b9e047ed563bc723e57670bd"
     "4887ebc732c523063d0a7c957bc97c1c43",
     "98c6bd12b23eaf5e2a2045132086be3eb8ebd62abf6698ff57a22b07dea9530f"
     "8de9471b1dc6624472e8e2844bc25b64"},
    {"P-521", "SHA-512",
     "00fad06daa62ba3b25d2fb40133da757205de67f5bb0018fee8c86e1b68c7e75"
     "caa896eb32f1f47c70855836a6d16fcc1466f6d8fbec67db89ec0c08b0e996b8"
     "3538",
     "0401894550d0785932e00eaa23b694f213f8c3121f86dc97a04e5a7167db4e5b"
     "cd371123d46e45db6b5d5370a7f20fb633155d38ffa16d2bd761dcac474b9a2f"
     "5023a400493101c962cd4d2fddf782285e64584139c2f91b47f87ff82354d663"
     "0f746a28a0db25741b5b34a828008b22acc23f924faafbd4d33f81ea66956dfe"
     "aa2bfdfcf5",
     "00c328fafcbd79dd77850370c46325d987cb525569fb63c5d3bc53950e6d4c5f"
     "174e25a1ee9017b5d450606add152b534931d7d4e8455cc91f9b15bf05ec36e3"
     "77fa00617cce7cf5064806c467f678d3b4080d6f1cc50af26ca209417308281b"
     "68af282623eaa63e5b5c0723d8b8c37ff0777b1a20f8ccb1dccc43997f1ee0e4"
     "4da4a67a"},
    {"K-233", "SHA-224", "103b2142bdc2a3c3b55080d09df1808f79336da2399f5ca7171d1be9b0",
     "0400682886f36c68473c1a221720c2b12b9be13458ba907e1c4736595779f201"
     "b20639b41be0927090999b7817a3b3928d20503a39546044ec13a10309",
     "667f2fce3e1c497ebd8e4b7c6372a8234003fe4ed6d4515814e7e114306a1c41"
     "340daa730320db9475f10e29a127d7ae3432f155e1f7954e1b57"},
};

static void check_ecdsa(const struct ecdsa *example, const ovalis_curve *curve) {
    const ovalis_signature_format *raw = ovalis_signature_raw(), *der = ovalis_signature_der(),
                                  *any = ovalis_signature_any();
    const ovalis_hash *hash;
    OK(ovalis_hash_named(&hash, example->hash));
    ovalis_private_key key = private_key(curve, example->secret);
    ovalis_public_key half = public_half(&key);
    buffer message = text("sample"), point, signature, in_der, table;
    OUTPUT(point, ovalis_public_key_to_bytes, &half, 0);
    CHECK(same(point, hex(example->point)));
    OUTPUT(signature, ovalis_sign, &key, hash, raw, OVALIS_DETERMINISTIC, NULL, IN(message));
    CHECK(same(signature, hex(example->signature)));
    OUTPUT(in_der, ovalis_sign, &key, hash, der, 0, ovalis_random_os(), IN(message));

    OUTPUT(point, ovalis_public_key_to_bytes, &half, OVALIS_COMPRESSED);
    CHECK(point.len == 1 + (ovalis_curve_field_bits(curve) + 7) / 8);
    OK(ovalis_public_key_from_bytes(&half, curve, IN(point)));
    for (int tables = 0; tables < 3; tables++) {
        if (tables > 0) {
            OUTPUT(table, ovalis_public_key_prepare, &half, tables == 1 ? OVALIS_SMALL_TABLE : 0);
        }
        OK(ovalis_verify(&half, hash, raw, 0, IN(message), IN(signature)));
        OK(ovalis_verify(&half, hash, der, 0, IN(message), IN(in_der)));
        OK(ovalis_verify(&half, hash, any, 0, IN(message), IN(signature)));
        OK(ovalis_verify(&half, hash, any, 0, IN(message), IN(in_der)));
        GIVES(OVALIS_INVALID_SIGNATURE,
              ovalis_verify(&half, hash, der, 0, IN(message), IN(signature)));
        GIVES(OVALIS_INVALID_SIGNATURE,
              ovalis_verify(&half, hash, raw, 0, IN(message), IN(in_der)));
        GIVES(OVALIS_INVALID_SIGNATURE,
              ovalis_verify(&half, hash, any, 0, message.data, 5, IN(signature)));
        GIVES(OVALIS_INVALID_SIGNATURE, ovalis_verify(&half, hash, any, 0, IN(message), NULL, 0));
    }
    // The table is what the key now computes with.
    memset(table.data, 0, table.len);
    CHECK(ovalis_verify(&half, hash, raw, 0, IN(message), IN(signature)) != OVALIS_OK);
}

void check_p256(const ovalis_curve *curve) { check_ecdsa(&ECDSA[0], curve); }

static void digests_and_nonces(void) {
    const ovalis_signature_format *raw = ovalis_signature_raw();
    const ovalis_hash *hash = ovalis_hash_default();
    ovalis_private_key key = private_key(ovalis_curve_p256(), ECDSA[0].secret);
    ovalis_public_key half = public_half(&key);
    buffer expected = hex(ECDSA[0].signature), made, again;
    buffer digest = hex("af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf");
    buffer k = hex("a6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60");
    OUTPUT(made, ovalis_sign_prehashed, &key, hash, raw, OVALIS_DETERMINISTIC, NULL, IN(digest));
    CHECK(same(made, expected));
    OUTPUT(made, ovalis_hazmat_sign_with_k, &key, raw, IN(k), IN(digest));
    CHECK(same(made, expected));
    OK(ovalis_verify_prehashed(&half, raw, 0, IN(digest), IN(expected)));
    GIVES(OVALIS_DIGEST_LENGTH, ovalis_verify_prehashed(&half, raw, 0, NULL, 0, IN(expected)));
    GIVES(OVALIS_DIGEST_LENGTH, ovalis_sign_prehashed(&key, hash, raw, OVALIS_DETERMINISTIC, NULL,
                                                      digest.data, 31, made.data, 64, &made.len));

    // The example's s is high.
    GIVES(OVALIS_INVALID_SIGNATURE,
          ovalis_verify_prehashed(&half, raw, OVALIS_LOW_S, IN(digest), IN(expected)));
    OUTPUT(made, ovalis_sign_prehashed, &key, hash, raw, OVALIS_DETERMINISTIC | OVALIS_LOW_S, NULL,
           IN(digest));
    OK(ovalis_verify_prehashed(&half, raw, OVALIS_LOW_S, IN(digest), IN(made)));

    OUTPUT(made, ovalis_sign_prehashed, &key, hash, raw, 0, ovalis_random_os(), IN(digest));
    OUTPUT(again, ovalis_sign_prehashed, &key, hash, raw, 0, ovalis_random_os(), IN(digest));
    CHECK(!same(made, again));

    // Both numbers have their top bit set, so this is the longest signature on the curve.
    OUTPUT(made, ovalis_hazmat_sign_with_k, &key, ovalis_signature_der(), IN(k), IN(digest));
    CHECK(same(made, hex("3046022100efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0e"
                         "a84eaf3716022100f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff406"
                         "4dc4ab2f843acda8")));
}

// RFC 8032, 7.1, 7.3 and 7.4.
static void eddsa(void) {
    static const struct {
        const char *curve, *secret, *point, *message, *signature;
    } EXAMPLES[] = {
        {"Ed25519", "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
         "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a", "",
         "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
         "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b"},
        {"Ed448",
         "c4eab05d357007c632f3dbb48489924d552b08fe0c353a0d4a1f00acda2c463a"
         "fbea67c5e8d2877c5e3bc397a659949ef8021e954e0a12274e",
         "43ba28f430cdff456ae531545f7ecd0ac834a55d9358c0372bfa0c6c6798c086"
         "6aea01eb00742802b8438ea4cb82169c235160627b4c3a9480",
         "03",
         "26b8f91727bd62897af15e41eb43c377efb9c610d48f2335cb0bd0087810f435"
         "2541b143c4b981b7e18f62de8ccdf633fc1bf037ab7cd779805e0dbcc0aae1cb"
         "cee1afb2e027df36bc04dcecbf154336c19f0af7e0a6472905e799f1953d2a0f"
         "f3348ab21aa4adafd1d234441cf807c03a00"},
    };
    const ovalis_signature_format *format = ovalis_signature_der();
    const ovalis_hash *hash = ovalis_hash_default();
    buffer made;
    for (size_t i = 0; i < COUNT(EXAMPLES); i++) {
        const ovalis_curve *curve = curve_named(EXAMPLES[i].curve);
        ovalis_private_key key = private_key(curve, EXAMPLES[i].secret);
        ovalis_public_key half = public_half(&key), given = public_key(curve, EXAMPLES[i].point);
        buffer message = hex(EXAMPLES[i].message);
        size_t len = 1;
        OUTPUT(made, ovalis_private_key_to_bytes, &key);
        CHECK(same(made, hex(EXAMPLES[i].secret)));
        OUTPUT(made, ovalis_public_key_to_bytes, &half, 0);
        CHECK(same(made, hex(EXAMPLES[i].point)));
        OUTPUT(made, ovalis_sign, &key, hash, format, 0, NULL, IN(message));
        CHECK(same(made, hex(EXAMPLES[i].signature)));
        OK(ovalis_public_key_prepare(&given, 0, NULL, 0, &len));
        CHECK(len == 0);
        OK(ovalis_verify(&given, hash, format, 0, IN(message), IN(made)));
        GIVES(OVALIS_INVALID_SIGNATURE, ovalis_verify(&given, hash, format, 0, IN(made), IN(made)));
        GIVES(OVALIS_UNSUITABLE_KEY,
              ovalis_verify(&given, ovalis_hash_sha256(), format, 0, IN(message), IN(made)));
    }

    ovalis_private_key key = private_key(
        ovalis_curve_ed25519(), "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42");
    ovalis_public_key half = public_half(&key);
    buffer digest = hex("ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
                        "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f");
    OUTPUT(made, ovalis_sign_prehashed, &key, ovalis_hash_sha512(), format, 0, NULL, IN(digest));
    CHECK(same(made, hex("98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
                         "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406")));
    OK(ovalis_verify_prehashed(&half, format, 0, IN(digest), IN(made)));
}

void test_signing(void) {
    for (size_t i = 0; i < COUNT(ECDSA); i++)
        check_ecdsa(&ECDSA[i], curve_named(ECDSA[i].curve));
    digests_and_nonces();
    eddsa();
}
