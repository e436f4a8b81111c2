#include "check.h"

#include <valgrind/valgrind.h>

// RFC 8410, 10.1, saved on Windows.
static void published(void) {
    buffer pem = text("-----BEGIN PUBLIC KEY-----\r\n"
                      "MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7lshQhqowtrbLDFw4rXAxZuE=\r\n"
                      "-----END PUBLIC KEY-----\r\n");
    const char *digits = "19bf44096984cdfe8541bac167dc3b96c85086aa30b6b6cb0c5c38ad703166e1";
    ovalis_public_key key;
    buffer bytes;
    OK(ovalis_public_key_load(&key, NULL, IN(pem)));
    CHECK(ovalis_public_key_curve(&key) == ovalis_curve_ed25519());
    OUTPUT(bytes, ovalis_public_key_encode, &key, "der", 0);
    CHECK(same((buffer){bytes.data, 12}, hex("302a300506032b6570032100")));
    CHECK(same((buffer){bytes.data + 12, bytes.len - 12}, hex(digits)));

    buffer bare = text(digits);
    ovalis_private_key private;
    GIVES(OVALIS_NEEDS_CURVE, ovalis_public_key_load(&key, NULL, IN(bare)));
    OK(ovalis_public_key_load(&key, ovalis_curve_ed25519(), IN(bare)));
    GIVES(OVALIS_INVALID_INPUT, ovalis_public_key_load(&key, ovalis_curve_p256(), IN(pem)));
    GIVES(OVALIS_INVALID_INPUT, ovalis_private_key_load(&private, NULL, 0, IN(pem), NULL, 0));
    CHECK(strstr(ovalis_last_error_text(), "public"));
}

static void round_trip(const ovalis_curve *curve, const char *format, uint32_t flags) {
    ovalis_private_key key = new_key(curve), again;
    buffer file, before, after;
    OUTPUT(file, ovalis_private_key_encode, &key, format, flags, NULL, 0);
    OK(ovalis_private_key_load(&again, NULL, 0, IN(file), NULL, 0));
    OUTPUT(before, ovalis_private_key_to_bytes, &key);
    OUTPUT(after, ovalis_private_key_to_bytes, &again);
    CHECK(same(before, after) && ovalis_private_key_curve(&again) == curve);
}

static void password(void) {
    ovalis_private_key key = new_key(ovalis_curve_p256());
    buffer word = text("word"), file = room(1024);
    size_t len;
    GIVES(OVALIS_UNKNOWN_NAME, ovalis_private_key_encode(&key, "pom", 0, NULL, 0, IN(file), &len));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_private_key_encode(&key, "jwk", 0, IN(word), IN(file), &len));
    OK(ovalis_private_key_encode(&key, "pem", 0, IN(word), IN(file), &file.len));
    GIVES(OVALIS_PASSWORD, ovalis_private_key_load(&key, NULL, 0, IN(file), NULL, 0));
    OK(ovalis_private_key_load(&key, NULL, 0, IN(file), IN(word)));
}

// secp112r1 with twice its generator, which only a file can name.
static void own_curve(void) {
    buffer toml = text("p = \"0xdb7c2abf62e35e668076bead208b\"\n"
                       "a = \"0xdb7c2abf62e35e668076bead2088\"\n"
                       "b = \"0x659ef8ba043916eede8911702b22\"\n"
                       "gx = \"0x57cf52a0f9318000ee0bc032d756\"\n"
                       "gy = \"0x60aee03bbcff537a8d17401f006c\"\n"
                       "n = \"0xdb7c2abf62e35e7628dfac6561c5\"\n");
    const ovalis_curve *curve;
    buffer storage, file;
    size_t len;
    OUTPUT(storage, ovalis_curve_load, &curve, IN(toml));
    CHECK(ovalis_curve_name(curve) == NULL && ovalis_curve_field_bits(curve) == 112);
    ovalis_private_key key = private_key(curve, "07");
    ovalis_public_key half = public_half(&key);
    OUTPUT(file, ovalis_public_key_encode, &half, "pem", 0);
    GIVES(OVALIS_NEEDS_CURVE, ovalis_public_key_load(&half, NULL, IN(file)));
    OK(ovalis_curve_load(&curve, IN(file), IN(storage), &len));
    OK(ovalis_public_key_load(&half, curve, IN(file)));
}

static void nums_keys_are_on_the_weierstrass_form(void) {
    ovalis_private_key key = new_key(ovalis_curve_numsp256t1());
    CHECK(ovalis_private_key_curve(&key) == ovalis_curve_numsp256t1_weierstrass());
    round_trip(ovalis_curve_numsp256t1_weierstrass(), "pem", 0);
}

static void rsa(void) {
    const ovalis_hash *hash = ovalis_hash_default();
    const ovalis_signature_format *any = ovalis_signature_any();
    const ovalis_random *os = ovalis_random_os();
    ovalis_private_key made, key;
    buffer message = text("m"), out = room(OVALIS_MAX_RSA_BYTES), file, signature;
    size_t len;
    GIVES(OVALIS_LEGACY_REQUIRED, ovalis_private_key_generate_rsa(&made, 768, 0, os));
    OK(ovalis_private_key_generate_rsa(&made, 768, OVALIS_LEGACY, os));
    OUTPUT(file, ovalis_private_key_encode, &made, "pem", 0, NULL, 0);
    OK(ovalis_private_key_load(&key, NULL, OVALIS_LEGACY, IN(file), NULL, 0));
    OUTPUT(signature, ovalis_sign, &key, hash, any, OVALIS_PKCS1, os, IN(message));

    ovalis_public_key half = public_half(&made), loaded;
    OUTPUT(file, ovalis_public_key_encode, &half, "jwk", 0);
    OK(ovalis_public_key_load(&loaded, NULL, IN(file)));
    OK(ovalis_public_key_prepare(&half, 0, NULL, 0, &len));
    OK(ovalis_verify(&half, hash, any, OVALIS_LEGACY, IN(message), IN(signature)));
    GIVES(OVALIS_LEGACY_REQUIRED, ovalis_verify(&loaded, hash, any, 0, IN(message), IN(signature)));
    GIVES(OVALIS_INVALID_SIGNATURE,
          ovalis_verify(&half, hash, any, OVALIS_PSS, IN(message), IN(signature)));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_verify(&half, hash, any, OVALIS_PSS | OVALIS_PKCS1, IN(message), IN(signature)));

    CHECK(ovalis_private_key_curve(&key) == NULL && ovalis_public_key_curve(&half) == NULL);
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_private_key_to_bytes(&key, IN(out), &len));
    GIVES(OVALIS_NULL_POINTER, ovalis_sign(&key, hash, any, 0, NULL, IN(message), IN(out), &len));
    ovalis_private_key_wipe(&key);
    CHECK(!memcmp(&key, &(ovalis_private_key){{0}}, sizeof key));
}

void test_files(void) {
    nums_keys_are_on_the_weierstrass_form();
    rsa();
    published();
    round_trip(ovalis_curve_brainpool_p384r1(), "pem", OVALIS_EXPLICIT | OVALIS_COMPRESSED);
    round_trip(ovalis_curve_k233(), "der", 0);
    round_trip(ovalis_curve_curve448(), "jwk", 0);
    round_trip(ovalis_curve_ed25519(), "ssh", 0);
    // Its 600,000 iterations would take Valgrind minutes. The sanitised build runs them.
    if (!RUNNING_ON_VALGRIND)
        password();
    own_curve();
}
