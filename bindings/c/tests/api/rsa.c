// RSA. OpenSSL made the key, the signatures on "sample" and the ciphertext.
#include "check.h"

const char RSA_KEY[] = "3082025c02010002818100ac57c270b9b17149f7feca8644687210b4c4b49840"
                       "f3c9f356454152c969d936d570c68f8ee7f956b2d04f501eb523f4137110d25c"
                       "877404026b8e932881c60e4db6cfbaff0c0e163919a0ce8ebc2296cdc113114d"
                       "f131ffe53ecdd9b120d997dfd8d5133c6331f274a2a8343cc7d146b7dc880e8a"
                       "3f88399b10a44d2649a93702030100010281805c143b6fccd6d0478bf796af2c"
                       "077dc20d42f7964d45b3858e774c1276485664a49f2f876dfbe4ccfc96ad798a"
                       "1e8fca0d45208eb41f2ece2198e3c11e284fef5dad23bc2b0ed5c373ff4d201d"
                       "083dbe45b115e92dad1cefd3d1cc328d2c76f547f1f766aa727c723ab05b8ea5"
                       "d051dc9e4ce13a569df6a50dc9c8b28f121fc1024100ddf9a5cd57da590bf972"
                       "43e923e13d35a62b793dc41ae5845cc9b490b93a3a41f9c7ed7a1ee4ce812cb8"
                       "b9b58350483e8a2494fb994c7d6c4d5f874f22628f61024100c6c286f403ebe6"
                       "cfefc7fddcde986718f7eb9cb8383c3634b63100a894b5d9473d9426e697b4b0"
                       "6c781ca793a9314ac726ea60c2f913c1f7d80abe92d2217797024100dda4ac90"
                       "d87b36d50513ba89ae00f6dc7dfb04c9cee9c8699d38eeea5f79abb83b100da9"
                       "15f603d8e9edddc947c03f12eb5f51bfd4379339341d01ffdb66aca102401356"
                       "499ae3e6c785e36629a49b6368645d7a66bce57bb62a5aaf59c90ceec43cd218"
                       "dfcfff626ce7a0a7e905cca82706491af45f03ac906a7472572821996ff10240"
                       "44c14b18be51114155f457218416bfcfeb8464fcedfbd4f2f5c8707f67e2258c"
                       "e994315b4b9482a92850bd5c723894985eb766ff772aaa7651e394512e7e2fe8";
static const char P[] = "ddf9a5cd57da590bf97243e923e13d35a62b793dc41ae5845cc9b490b93a3a41"
                        "f9c7ed7a1ee4ce812cb8b9b58350483e8a2494fb994c7d6c4d5f874f22628f61";
static const char Q[] = "c6c286f403ebe6cfefc7fddcde986718f7eb9cb8383c3634b63100a894b5d947"
                        "3d9426e697b4b06c781ca793a9314ac726ea60c2f913c1f7d80abe92d2217797";
// With SHA-256.
const char RSA_SIGNATURE[] = "79fc95b77e2f315a08feac854b938a5a24fb38ba556a70465b40f113383512f1"
                             "031b49e27392e31e4a574d9565dd28deb2666611646927147597bf08d21cdf93"
                             "fcd26b68906490ea9cff850f1589e1e97d176e741d4ea93144fbc4fa0e6a0693"
                             "a30be2a87239981f3b6a1f1a453763b1d14e03e7f077f44ffe33832386b248d1";
// With SHA-256, and 20 bytes of salt.
static const char PSS[] = "310714e785c4379ac1486806ee89ff31749b106e5c8dc632de20f073da5cf9c5"
                          "b644d328f85769b6c9f881c01e4d1fdaf42ef9f1190984340afd19019648955f"
                          "9e9961f1207491708c4a8a59c96e74cf99b5d84fbe9a8ab57f68c39085515cd0"
                          "f7cb9e522bdddd9797804b33e041edd16539461d0e5623117f7fc3ae06544215";
// "sample" under OAEP with SHA-256, SHA-1 in MGF1, and the label "label".
static const char OAEP[] = "6a2a46c9381575130fe85e0a0d6877cbb5f3cfb8b0a2d74bd3b3839ebc313f9b"
                           "6be77c319de947c4a267d4ba5ae11511d966fb2a3ffbd3d0a1bcc37ccc6179a1"
                           "aeb61edf46a3fa8e676dd262ae07ff4b28f711ea490f5333be8503a3f70e08a4"
                           "745ed718e5c3b2dde7447abad8b774694f3bd674c74ba452dbfecbe0844e3bec";

static void check_signatures(const ovalis_rsa_private_key *key, const ovalis_rsa_public_key *half) {
    const ovalis_hash *hash = ovalis_hash_sha256();
    const ovalis_random *rng = ovalis_random_os();
    buffer message = text("sample"), pkcs1 = hex(RSA_SIGNATURE), pss = hex(PSS), digest, made;
    OUTPUT(digest, ovalis_digest, hash, IN(message));
    OUTPUT(made, ovalis_rsa_sign_prehashed, key, hash, OVALIS_PKCS1, OVALIS_DEFAULT_SALT, rng,
           IN(digest));
    CHECK(same(made, pkcs1));
    OUTPUT(made, ovalis_rsa_sign_prehashed, key, hash, 0, OVALIS_DEFAULT_SALT, rng, IN(digest));

#define VERIFY(flags, salt_len, signature)                                                         \
    ovalis_rsa_verify_prehashed(half, hash, flags | OVALIS_LEGACY, salt_len, IN(digest),           \
                                IN(signature))
    OK(VERIFY(OVALIS_PSS, 32, made));
    OK(VERIFY(0, OVALIS_DEFAULT_SALT, pkcs1));
    OK(VERIFY(OVALIS_PSS, OVALIS_DEFAULT_SALT, pss));
    OK(VERIFY(OVALIS_PSS, 20, pss));
    GIVES(OVALIS_INVALID_SIGNATURE, VERIFY(OVALIS_PSS, 32, pss));
    GIVES(OVALIS_INVALID_SIGNATURE, VERIFY(OVALIS_PKCS1, OVALIS_DEFAULT_SALT, pss));
    GIVES(OVALIS_INVALID_SIGNATURE, VERIFY(OVALIS_PSS, OVALIS_DEFAULT_SALT, pkcs1));
    GIVES(OVALIS_INVALID_PARAMETER, VERIFY(OVALIS_PKCS1, 0, pkcs1));
    GIVES(OVALIS_INVALID_PARAMETER, VERIFY(0, -2, pss));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_rsa_verify_prehashed(half, hash, 0, 20, IN(digest), IN(pss)));
    // On a host these are the ordinary keys.
    OK(ovalis_verify(half, hash, ovalis_signature_raw(), OVALIS_LEGACY, IN(message), IN(pss)));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_verify(half, hash, ovalis_signature_raw(), 0, IN(message), IN(pss)));
    digest.data[0] ^= 1;
    GIVES(OVALIS_INVALID_SIGNATURE, VERIFY(0, OVALIS_DEFAULT_SALT, pkcs1));
    digest.len--;
    GIVES(OVALIS_DIGEST_LENGTH, VERIFY(0, OVALIS_DEFAULT_SALT, pkcs1));

    buffer block;
    OUTPUT(block, ovalis_hazmat_rsa_public, half, IN(pkcs1));
    CHECK(same((buffer){block.data, 3}, hex("0001ff")));
    OUTPUT(made, ovalis_hazmat_rsa_private, key, rng, IN(block));
    CHECK(same(made, pkcs1));
}

static void check_encryption(const ovalis_rsa_private_key *key, const ovalis_rsa_public_key *half) {
    const ovalis_hash *hash = ovalis_hash_sha256(), *sha1 = ovalis_hash_sha1();
    const ovalis_random *rng = ovalis_random_os();
    buffer message = hex(OAEP), label = text("label"), longest = room(128 - 66), out = room(128),
           plain;
    size_t len;
    OUTPUT(plain, ovalis_rsa_decrypt, key, hash, sha1, IN(label), rng, IN(message));
    CHECK(same(plain, text("sample")));
    GIVES(OVALIS_DECRYPTION_FAILED,
          ovalis_rsa_decrypt(key, hash, NULL, IN(label), rng, IN(message), IN(out), &len));
    GIVES(OVALIS_DECRYPTION_FAILED,
          ovalis_rsa_decrypt(key, hash, sha1, NULL, 0, rng, IN(message), IN(out), &len));

    memset(longest.data, 7, longest.len);
    OUTPUT(message, ovalis_rsa_encrypt, half, hash, NULL, NULL, 0, OVALIS_LEGACY, rng, IN(longest));
    OUTPUT(plain, ovalis_rsa_decrypt, key, hash, hash, NULL, 0, rng, IN(message));
    CHECK(same(plain, longest));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_rsa_encrypt(half, hash, NULL, NULL, 0, 0, rng, IN(longest), IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_rsa_encrypt(half, hash, NULL, NULL, 0, OVALIS_LEGACY,
                                                       rng, IN(message), IN(out), &len));
}

// A key that its file binds to PSS does nothing else, and is not written without that.
static void check_restrictions(const ovalis_rsa_private_key *key, buffer block) {
    const ovalis_hash *hash = ovalis_hash_sha256();
    const ovalis_random *rng = ovalis_random_os();
    buffer jwk, out = room(1024), member = text("{\"alg\":\"PS256\",");
    size_t len;
    OUTPUT(jwk, ovalis_private_key_encode, key, "jwk", 0, NULL, 0);
    buffer bound = room(member.len + jwk.len - 1);
    memcpy(bound.data, IN(member));
    memcpy(bound.data + member.len, jwk.data + 1, jwk.len - 1);
    ovalis_rsa_private_key loaded;
    ovalis_rsa_public_key half;
    OK(ovalis_private_key_load(&loaded, NULL, OVALIS_LEGACY, IN(bound), NULL, 0));
    OK(ovalis_rsa_public_key_from_private_key(&half, sizeof half, &loaded));
    OK(ovalis_rsa_sign_prehashed(&loaded, hash, 0, OVALIS_DEFAULT_SALT, rng, block.data, 32,
                                 IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY,
          ovalis_rsa_sign_prehashed(&loaded, hash, OVALIS_PKCS1, OVALIS_DEFAULT_SALT, rng,
                                    block.data, 32, IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY,
          ovalis_rsa_decrypt(&loaded, hash, NULL, NULL, 0, rng, IN(block), IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_hazmat_rsa_private(&loaded, rng, IN(block), IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_rsa_encrypt(&half, hash, NULL, NULL, 0, OVALIS_LEGACY, rng,
                                                    NULL, 0, IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_rsa_private_key_to_der(&loaded, IN(out), &len));
}

void test_rsa(void) {
    ovalis_rsa_private_key key;
    ovalis_rsa_public_key half;
    buffer der = hex(RSA_KEY), made, n, e;
    OK(ovalis_rsa_private_key_from_der(&key, sizeof key, OVALIS_LEGACY, IN(der)));
    OUTPUT(made, ovalis_rsa_private_key_to_der, &key);
    CHECK(same(made, der) && ovalis_rsa_private_key_bits(&key) == 1024);
    OK(ovalis_rsa_public_key_from_private_key(&half, sizeof half, &key));
    OUTPUT(n, ovalis_rsa_modulus, &half);
    OUTPUT(e, ovalis_rsa_exponent, &half);
    OK(ovalis_rsa_public_key_from_numbers(&half, sizeof half, IN(n), IN(e)));
    OUTPUT(made, ovalis_rsa_public_key_to_der, &half);
    CHECK(same((buffer){made.data, 7}, hex("30818902818100")) && same(e, hex("010001")));
    OK(ovalis_rsa_public_key_from_der(&half, sizeof half, IN(made)));
    check_signatures(&key, &half);
    check_encryption(&key, &half);
    check_restrictions(&key, hex(OAEP));

    ovalis_rsa_numbers numbers = {sizeof numbers, view(hex(P)), view(hex(Q)), view(e), {0}, {0}};
    OK(ovalis_rsa_private_key_from_numbers(&key, sizeof key, OVALIS_LEGACY, &numbers));
    check_signatures(&key, &half);
    numbers.n = view(n), numbers.d = view(e);
    GIVES(OVALIS_INVALID_INPUT, ovalis_rsa_private_key_from_numbers(&key, sizeof key, 0, &numbers));
    CHECK(ovalis_rsa_private_key_bits(&key) == 0);

    GIVES(OVALIS_INVALID_INPUT,
          ovalis_rsa_private_key_from_der(&key, sizeof key, 0, der.data, der.len - 1));
    GIVES(OVALIS_INVALID_INPUT, ovalis_rsa_public_key_from_der(&half, sizeof half, IN(der)));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_rsa_private_key_generate(&key, sizeof key, 512, 0, ovalis_random_os()));
    OK(ovalis_rsa_private_key_generate(&key, sizeof key, 515, OVALIS_LEGACY, ovalis_random_os()));
    CHECK(ovalis_rsa_private_key_bits(&key) == 515);
    ovalis_rsa_private_key_wipe(&key, sizeof key);
    GIVES(OVALIS_EMPTY, ovalis_rsa_public_key_from_private_key(&half, sizeof half, &key));
    GIVES(OVALIS_BUFFER_TOO_SMALL,
          ovalis_rsa_public_key_from_numbers(&half, sizeof half - 1, IN(n), IN(e)));
    key = new_key(ovalis_curve_p256());
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_rsa_public_key_from_private_key(&half, sizeof half, &key));
}
