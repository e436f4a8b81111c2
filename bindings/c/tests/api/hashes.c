// Digests, HMAC and the KDFs. The answers are from OpenSSL, by way of Python.
#include "check.h"

// The message is 7i modulo 256 for i below 300. These are the start of its digest, the start of its
// HMAC under its first block, and the end of its HMAC under one byte more.
static const struct example {
    const char *name;
    size_t block_len;
    const char *digest, *tag, *long_key_tag;
} EXAMPLES[] = {
    {"sha1", 64, "c171cf8316b7c44ede787146", "bb5f41c1df414f808d601173",
     "dc5905f1dc7d43a2671fb4de"},
    {"sha224", 64, "ee294ec1bbe87e4b681024fe", "886c694bea7c3b266b47d682",
     "4f265df1983491f4f2c276e5"},
    {"sha256", 64, "9a76b8af8f16f19d60de2b39", "65ab6d8042d5a5d80836c7c6",
     "46a2fb7890b49347ec25804f"},
    {"sha384", 128, "23396a75d57d5ed9a9526c10", "f87fa179954280b489233e50",
     "6b5d8216b54a573ab617aa18"},
    {"sha512", 128, "c59cdec0ad3e782b46895375", "de887c5b866836b8879868c3",
     "5649589c4ffe1f2babab6872"},
    {"sha512-224", 128, "ea2d5d3adcbcec652f2c31f5", "fb5b43385360975869d64151",
     "427cdb2a288624f23349f584"},
    {"sha512-256", 128, "b44dfade85a9c8be300d39bd", "2948a5f524a817bf2b9a114a",
     "c2763bd0ac3463487f222329"},
    {"sha3-224", 144, "0639e3532b24e485dd91bf27", "ddcb5e484153363292ebe060",
     "6d4bba8148eacdd87279026c"},
    {"sha3-256", 136, "c87546fd20d13b902ade349f", "56e0d4e784ebcdefb89e3486",
     "679d40193625e95ddd14715e"},
    {"sha3-384", 104, "ac2957d0f9f01abd7c2a8f2d", "ca61bf626ea5efddcc49db14",
     "fea892edee75a5d3e322a659"},
    {"sha3-512", 72, "8d37d4297d0d1578535c6899", "a28cd35697b4adbf7556595b",
     "2052fb12908a166c16079cc4"},
};

static void check_hash(const struct example *example, buffer message) {
    const ovalis_hash *hash;
    buffer whole, made, head = hex(example->digest);
    OK(ovalis_hash_named(&hash, example->name));
    OUTPUT(whole, ovalis_digest, hash, IN(message));
    CHECK(whole.len == ovalis_hash_len(hash) && same((buffer){whole.data, head.len}, head));

    for (size_t cut = 0; cut <= message.len; cut += 25) {
        // Two in a row, so that a copy lands on each alignment.
        ovalis_hasher hashers[2];
        OK(ovalis_hasher_start(hashers, hash));
        OK(ovalis_hasher_update(hashers, message.data, cut));
        hashers[1] = hashers[0];
        for (ovalis_hasher *hasher = hashers; hasher < hashers + 2; hasher++) {
            OK(ovalis_hasher_update(hasher, message.data + cut, message.len - cut));
            OUTPUT(made, ovalis_hasher_finish, hasher);
            CHECK(same(made, whole));
            GIVES(OVALIS_EMPTY, ovalis_hasher_update(hasher, IN(message)));
        }
    }

    ovalis_hmac hmac, fork;
    OK(ovalis_hmac_start(&hmac, hash, message.data, example->block_len + 1));
    OK(ovalis_hmac_update(&hmac, IN(message)));
    OUTPUT(made, ovalis_hmac_finish, &hmac);
    CHECK(made.len == whole.len &&
          same((buffer){made.data + made.len - 12, 12}, hex(example->long_key_tag)));
    CHECK(memcmp(&hmac, &(ovalis_hmac){{0}}, sizeof hmac) == 0);

    buffer tag = hex(example->tag);
    OK(ovalis_hmac_start(&hmac, hash, message.data, example->block_len));
    OK(ovalis_hmac_update(&hmac, IN(message)));
    OK((fork = hmac, ovalis_hmac_verify(&fork, IN(tag))));
    GIVES(OVALIS_EMPTY, ovalis_hmac_verify(&fork, IN(tag)));
    GIVES(OVALIS_INVALID_PARAMETER, (fork = hmac, ovalis_hmac_verify(&fork, tag.data, 0)));
    GIVES(OVALIS_INVALID_PARAMETER, (fork = hmac, ovalis_hmac_verify(&fork, IN(message))));
    tag.data[tag.len - 1] ^= 1;
    GIVES(OVALIS_INVALID_SIGNATURE, ovalis_hmac_verify(&hmac, IN(tag)));
}

// On the inputs of RFC 5869, A.1, whose answer is the first.
static const struct {
    uint32_t kdf;
    bool has_salt;
    const char *output;
} KDFS[] = {
    {OVALIS_KDF_HKDF, true,
     "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf"
     "34007208d5b887185865"},
    {OVALIS_KDF_X963, false,
     "ccc08c9e187ecbf0c334ca496bfc13f3016e3e408b4e4a98675ab9a73779de0c"
     "b055c0d724d39b99d273"},
    {OVALIS_KDF_KDF1, false,
     "f3ace055e96f81d04c0983172555f78664ba55bf7ac905ec45001826eb76ef8b"
     "ccc08c9e187ecbf0c334"},
    {OVALIS_KDF_SP800_56C, false,
     "5c5f3a745bf6e6bd28935473139d62bee1751dbc99517928347787f0e0f23570"
     "01cb95a7af78e659884a"},
    {OVALIS_KDF_SP800_56C_HMAC, true,
     "31b49f704f09b6be55f98a0460290a07781c5b0fc559566dc5d2f67550b43572"
     "4259a6f48f402979cb10"},
};

static void check_kdfs(void) {
    const ovalis_hash *hash = ovalis_hash_sha256();
    buffer secret = hex("0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b"),
           salt = hex("000102030405060708090a0b0c"), info = hex("f0f1f2f3f4f5f6f7f8f9"),
           out = room(42), key;
    for (size_t i = 0; i < COUNT(KDFS); i++) {
        ovalis_status salted =
            ovalis_kdf(KDFS[i].kdf, hash, 0, IN(secret), IN(salt), IN(info), IN(out));
        GIVES(KDFS[i].has_salt ? OVALIS_OK : OVALIS_INVALID_PARAMETER, salted);
        if (!KDFS[i].has_salt)
            OK(ovalis_kdf(KDFS[i].kdf, hash, 0, IN(secret), NULL, 0, IN(info), IN(out)));
        CHECK(same(out, hex(KDFS[i].output)));
    }

    ovalis_hmac extract;
    OK(ovalis_hmac_start(&extract, hash, IN(salt)));
    OK(ovalis_hmac_update(&extract, IN(secret)));
    OUTPUT(key, ovalis_hmac_finish, &extract);
    OK(ovalis_hkdf_expand(hash, 0, IN(key), IN(info), IN(out)));
    CHECK(same(out, hex(KDFS[0].output)));

    buffer too_long = room(255 * 32 + 1);
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_hkdf_expand(hash, 0, IN(key), IN(info), IN(too_long)));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_hkdf_expand(hash, 0, IN(secret), IN(info), IN(out)));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_hkdf_expand(hash, 0, IN(key), IN(info), IN(key)));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_kdf(0, hash, 0, IN(secret), NULL, 0, NULL, 0, IN(out)));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_hkdf_expand(ovalis_hash_sha1(), 0, IN(key), IN(info), IN(out)));
    OK(ovalis_hkdf_expand(ovalis_hash_sha1(), OVALIS_LEGACY, IN(key), IN(info), IN(out)));
}

void test_hashes(void) {
    buffer message = room(300), out = room(OVALIS_MAX_DIGEST_BYTES);
    for (size_t i = 0; i < message.len; i++)
        message.data[i] = (uint8_t)(7 * i);
    for (size_t i = 0; i < COUNT(EXAMPLES); i++)
        check_hash(EXAMPLES + i, message);
    check_kdfs();

    // A piece that is refused must not just drop out of the message.
    ovalis_hasher hasher;
    size_t len;
    OK(ovalis_hasher_start(&hasher, ovalis_hash_sha256()));
    GIVES(OVALIS_NULL_POINTER, ovalis_hasher_update(&hasher, NULL, 1));
    GIVES(OVALIS_EMPTY, ovalis_hasher_finish(&hasher, IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_hasher_start(&hasher, ovalis_hash_default()));
    GIVES(OVALIS_NULL_POINTER, ovalis_hasher_start(NULL, ovalis_hash_sha256()));
    GIVES(OVALIS_NULL_POINTER, ovalis_hmac_update(NULL, IN(message)));
}
