#include "check.h"

// With the example's ephemeral key as the randomness, the whole message must come out.
static void example(const ovalis_scheme *scheme, const ovalis_inputs *inputs,
                    ovalis_private_key key, buffer ephemeral, buffer plaintext, buffer message) {
    ovalis_public_key half = public_half(&key);
    ovalis_random random = {replay, &ephemeral};
    buffer made;
    OUTPUT(made, ovalis_encrypt, &half, scheme, inputs, 0, &random, IN(plaintext));
    CHECK(same(made, message));
    OUTPUT(made, ovalis_decrypt, &key, scheme, inputs, IN(message));
    CHECK(same(made, plaintext));
}

static void standards(void) {
    // RFC 9180, A.1.1 and A.3.2.
    ovalis_inputs inputs = {.size = sizeof inputs,
                            .info = view(text("Ode on a Grecian Urn")),
                            .label = view(text("Count-0"))};
    buffer plaintext = text("Beauty is truth, truth beauty"), made;
    example(ovalis_scheme_hpke(), &inputs,
            private_key(ovalis_curve_curve25519(),
                        "4612c550263fc8ad58375df3f557aac531d26850903e55a9f23f21d8534e8ac8"),
            hex("52c4a758a802cd8b936eceea314432798d5baf2d7e9235dc084ab1b9cfa2f736"), plaintext,
            hex("37fda3567bdbd628e88668c3c8d7e97d1d1253b6d4ea6d44c150f741f1bf4431"
                "f938558b5d72f1a23810b4be2ab4f84331acc02fc97babc53a52ae8218a355a9"
                "6d8770ac83d07bea87e13c512a"));
    inputs.psk = view(hex("0247fd33b913760fa1fa51e1892d9f307fbe65eb171e8132c2af18555a738b82"));
    inputs.psk_id = view(text("Ennyn Durin aran Moria"));
    example(ovalis_scheme_hpke_sha256_aes_128_gcm(), &inputs,
            private_key(ovalis_curve_p256(),
                        "438d8bcef33b89e0e9ae5eb0957c353c25a94584b0dd59c991372a75b43cb661"),
            hex("57427244f6cc016cddf1c19c8973b4060aa13579b4c067fd5d93a5d74e32a90f"), plaintext,
            hex("04305d35563527bce037773d79a13deabed0e8e7cde61eecee403496959e89e4"
                "d0ca701726696d1485137ccb5341b3c1c7aaee90a4a02449725e744b1193b53b"
                "5f90c4deb5b75318530194e4bb62f890b019b1397bbf9d0d6eb918890e1fb2be"
                "1ac2603193b60a49c2126b75d0eb"));

    // GEC 2's ECIES on secp160r1.
    ovalis_private_key key =
        private_key(ovalis_curve_secp160r1(), "45fb58a92a17ad4b15101c66e74f277e2b460866");
    buffer message = hex("04ce2873e5be449563391feb47ddcba2dc16379191c5fd67a427b4a84ad1c815"
                         "272fad66e5c2b440f67123c870a31a81ea7583290d1ba17bc8759435ed1ccda9"
                         "eb4ed27360be896729ad185493622591e5");
    OUTPUT(made, ovalis_decrypt, &key, ovalis_scheme_x963_sha1(), NULL, IN(message));
    CHECK(same(made, text("abcdefghijklmnopqrst")));
}

static void round_trip(const char *name, const ovalis_scheme *scheme, ovalis_inputs inputs) {
    const ovalis_scheme *found;
    OK(ovalis_scheme_named(&found, name));
    CHECK(found == scheme);
    ovalis_private_key key = new_key(ovalis_curve_p384());
    ovalis_public_key half = public_half(&key);
    buffer plaintext = text("twenty-one characters"), message;
    size_t len;
    inputs.size = sizeof inputs;
    OUTPUT(message, ovalis_encrypt, &half, scheme, &inputs, OVALIS_LEGACY, ovalis_random_os(),
           IN(plaintext));

    // In place: a refused message stays, and an accepted one leaves only its plaintext.
    message.data[message.len - 1] ^= 1;
    buffer before = copy(IN(message));
    GIVES(OVALIS_DECRYPTION_FAILED,
          ovalis_decrypt(&key, scheme, &inputs, IN(message), IN(message), &len));
    CHECK(len == 0 && same(message, before));
    message.data[message.len - 1] ^= 1;
    GIVES(OVALIS_DECRYPTION_FAILED, ovalis_decrypt(&key, scheme, &inputs, NULL, 0, NULL, 0, &len));
    OK(ovalis_decrypt(&key, scheme, &inputs, IN(message), IN(message), &len));
    CHECK(same((buffer){message.data, len}, plaintext));
    while (len < message.len)
        CHECK(message.data[len++] == 0);
}

static void refusals(void) {
    const ovalis_scheme *modern = ovalis_scheme_modern();
    const ovalis_random *os = ovalis_random_os();
    ovalis_private_key key = new_key(ovalis_curve_p256()), signer = new_key(ovalis_curve_ed25519());
    ovalis_public_key half = public_half(&key), verifier = public_half(&signer);
    buffer out = room(256), word = text("word");
    size_t len;
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_encrypt(&half, ovalis_scheme_bc(), NULL, 0, os, IN(word), IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY,
          ovalis_encrypt(&verifier, modern, NULL, 0, os, IN(word), IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_encrypt(&half, modern, NULL, 0, os, out.data + 255, 1, IN(out), &len));

    struct {
        ovalis_inputs known;
        size_t later;
    } longer = {{.size = sizeof longer}, 0};
    ovalis_inputs *inputs = &longer.known;
    OK(ovalis_encrypt(&half, modern, inputs, 0, os, NULL, 0, IN(out), &len));
    longer.later = 1;
    GIVES(OVALIS_UNSUPPORTED, ovalis_encrypt(&half, modern, inputs, 0, os, NULL, 0, IN(out), &len));
    inputs->size = 0;
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_encrypt(&half, modern, inputs, 0, os, NULL, 0, IN(out), &len));

    *inputs = (ovalis_inputs){.size = sizeof *inputs, .psk = view(word)};
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_encrypt(&half, modern, inputs, 0, os, NULL, 0, IN(out), &len));
    *inputs = (ovalis_inputs){.size = sizeof *inputs, .salt = view(word)};
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_encrypt(&half, ovalis_scheme_hpke(), inputs, 0, os, NULL, 0, IN(out), &len));
    *inputs = (ovalis_inputs){.size = sizeof *inputs, .label = view(word)};
    OK(ovalis_encrypt(&half, modern, inputs, 0, os, IN(word), IN(out), &len));
    GIVES(OVALIS_DECRYPTION_FAILED,
          ovalis_decrypt(&key, modern, NULL, out.data, len, IN(out), &len));
}

void test_encryption(void) {
    standards();
    const uint32_t key_id = 7;
    ovalis_bytes bytes = view(text("sixteen letters."));
    round_trip("modern", ovalis_scheme_modern(), (ovalis_inputs){.info = bytes, .label = bytes});
    round_trip("Crypto++", ovalis_scheme_cryptopp(), (ovalis_inputs){0});
    round_trip("botan", ovalis_scheme_botan(), (ovalis_inputs){.iv = bytes});
    round_trip("BC AES-CBC", ovalis_scheme_bc_aes_cbc(), (ovalis_inputs){.iv = bytes});
    round_trip("tink", ovalis_scheme_tink(), (ovalis_inputs){.salt = bytes, .key_id = &key_id});
    round_trip("hpke", ovalis_scheme_hpke(), (ovalis_inputs){.label = bytes});
    refusals();
}
