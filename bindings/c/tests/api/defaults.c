// What is refused unless the caller says otherwise.
#define _DEFAULT_SOURCE
#include "check.h"

#include <signal.h>
#include <stdio.h>
#include <valgrind/valgrind.h>
#ifndef _WIN32
#include <sys/mman.h>
#include <unistd.h>
#endif

#define DER ovalis_signature_der()
#define USUAL ovalis_hash_default()
#define OS ovalis_random_os()

static void weak_signatures(const ovalis_curve *curve, const ovalis_hash *hash) {
    ovalis_private_key key = private_key(curve, "07");
    ovalis_public_key named = public_half(&key), loaded;
    buffer message = text("m"), other = text("n"), file, signature;
    OUTPUT(signature, ovalis_sign, &key, hash, DER, 0, OS, IN(message));
    OK(ovalis_verify(&named, hash, DER, 0, IN(message), IN(signature)));

    OUTPUT(file, ovalis_public_key_encode, &named, "pem", 0);
    OK(ovalis_public_key_load(&loaded, NULL, IN(file)));
    OUTPUT(file, ovalis_public_key_prepare, &loaded, OVALIS_SMALL_TABLE);
    GIVES(OVALIS_LEGACY_REQUIRED, ovalis_verify(&loaded, hash, DER, 0, IN(message), IN(signature)));
    GIVES(OVALIS_INVALID_SIGNATURE, ovalis_verify(&loaded, hash, DER, 0, IN(other), IN(signature)));
    OK(ovalis_verify(&loaded, hash, DER, OVALIS_LEGACY, IN(message), IN(signature)));

    buffer digest = hex("a9993e364706816aba3e25717850c26c9cd0d89d");
    OUTPUT(signature, ovalis_sign_prehashed, &key, ovalis_hash_sha1(), DER, 0, OS, IN(digest));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_verify_prehashed(&loaded, DER, 0, IN(digest), IN(signature)));
    OK(ovalis_verify_prehashed(&loaded, DER, OVALIS_LEGACY, IN(digest), IN(signature)));
}

static void restrictions(void) {
    buffer jwk = text("{\"kty\":\"EC\",\"crv\":\"P-256\",\"d\":\"Bw\",\"alg\":\"ES384\"}");
    buffer message = text("m"), out = room(512), signature, file;
    ovalis_private_key bound, unbound = private_key(ovalis_curve_p256(), "07");
    size_t len;
    OK(ovalis_private_key_load(&bound, NULL, 0, IN(jwk), NULL, 0));
    ovalis_public_key half = public_half(&bound), plain = public_half(&unbound);
    OUTPUT(signature, ovalis_sign, &bound, USUAL, DER, 0, OS, IN(message));
    OK(ovalis_verify(&plain, ovalis_hash_sha384(), DER, 0, IN(message), IN(signature)));
    OK(ovalis_verify(&half, USUAL, DER, 0, IN(message), IN(signature)));

    const ovalis_hash *other = ovalis_hash_sha256();
    const ovalis_scheme *scheme = ovalis_scheme_modern();
    const ovalis_status no = OVALIS_UNSUITABLE_KEY;
    GIVES(no, ovalis_sign(&bound, other, DER, 0, OS, IN(message), IN(out), &len));
    GIVES(no, ovalis_verify(&half, other, DER, 0, IN(message), IN(signature)));
    GIVES(no, ovalis_derive(&bound, &plain, IN(out), &len));
    GIVES(no, ovalis_derive(&unbound, &half, IN(out), &len));
    GIVES(no, ovalis_derive_mqv(&unbound, &bound, &plain, &plain, IN(out), &len));
    GIVES(no, ovalis_encrypt(&half, scheme, NULL, 0, OS, IN(message), IN(out), &len));
    GIVES(no, ovalis_decrypt(&bound, scheme, NULL, IN(message), IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_private_key_encode(&bound, "pem", 0, NULL, 0, IN(out), &len));
    OUTPUT(file, ovalis_private_key_encode, &bound, "pem", OVALIS_UNRESTRICTED, NULL, 0);
    OUTPUT(file, ovalis_public_key_encode, &half, "cose", 0);
    OK(ovalis_public_key_load(&half, NULL, IN(file)));
    GIVES(no, ovalis_derive(&unbound, &half, IN(out), &len));
}

static void sha1_with_zeros_in_front(void) {
    buffer jwk = text("{\"kty\":\"EC\",\"crv\":\"P-256\",\"d\":\"Bw\",\"alg\":\"ES256\"}");
    buffer digest = hex("000000000000000000000000a9993e364706816aba3e25717850c26c9cd0d89d");
    buffer signature, out = room(OVALIS_MAX_SIGNATURE_BYTES);
    ovalis_private_key bound, key = private_key(ovalis_curve_p256(), "07");
    size_t len;
    OK(ovalis_private_key_load(&bound, NULL, 0, IN(jwk), NULL, 0));
    ovalis_public_key half = public_half(&bound);
    OUTPUT(signature, ovalis_sign_prehashed, &key, ovalis_hash_sha1(), DER, 0, OS, IN(digest));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_verify_prehashed(&half, DER, 0, IN(digest), IN(signature)));
    GIVES(OVALIS_UNSUITABLE_KEY,
          ovalis_sign_prehashed(&bound, USUAL, DER, 0, OS, IN(digest), IN(out), &len));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_hazmat_sign_with_k(&bound, DER, (const uint8_t *)"k", 1,
                                                           IN(digest), IN(out), &len));
}

// On a digest of zeros, r = s = x(Q) is a signature that anyone can write down.
static void a_digest_of_zeros(void) {
    ovalis_private_key key = private_key(ovalis_curve_p256(), "07");
    ovalis_public_key half = public_half(&key), loaded;
    buffer zeros = room(32), forged = room(64), point, file;
    OUTPUT(point, ovalis_public_key_to_bytes, &half, 0);
    memset(zeros.data, 0, 32);
    memcpy(forged.data, point.data + 1, 32);
    memcpy(forged.data + 32, point.data + 1, 32);
    OUTPUT(file, ovalis_public_key_encode, &half, "pem", 0);
    OK(ovalis_public_key_load(&loaded, NULL, IN(file)));
    GIVES(OVALIS_LEGACY_REQUIRED,
          ovalis_verify_prehashed(&loaded, ovalis_signature_raw(), 0, IN(zeros), IN(forged)));
}

static void digests(void) {
    const char *digits = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    char longer[2 * 66 + 1];
    snprintf(longer, sizeof longer, "%068d%s", 0, digits);
    buffer padded = hex(longer), as_text = text(digits), message = text("abc"), signature;
    buffer out = room(OVALIS_MAX_SIGNATURE_BYTES);
    ovalis_private_key key = new_key(ovalis_curve_p521());
    ovalis_public_key half = public_half(&key);
    size_t len;
    OUTPUT(signature, ovalis_sign_prehashed, &key, ovalis_hash_sha256(), DER, 0, OS, IN(padded));
    OK(ovalis_verify_prehashed(&half, DER, 0, IN(padded), IN(signature)));
    OK(ovalis_verify(&half, ovalis_hash_sha256(), DER, 0, IN(message), IN(signature)));
    GIVES(OVALIS_DIGEST_LENGTH,
          ovalis_sign_prehashed(&key, USUAL, DER, 0, OS, IN(as_text), IN(out), &len));
}

static void things_left_unsaid(void) {
    ovalis_private_key key = new_key(curve_named("SM2"));
    ovalis_public_key half = public_half(&key);
    buffer message = text("m"), other = text("n"), out = room(512), signature;
    size_t len;
    GIVES(OVALIS_UNSUPPORTED, ovalis_sign(&key, USUAL, DER, 0, OS, IN(message), IN(out), &len));
    OUTPUT(signature, ovalis_sign, &key, USUAL, DER, OVALIS_ECDSA, OS, IN(message));
    OK(ovalis_verify(&half, USUAL, DER, 0, IN(message), IN(signature)));
    GIVES(OVALIS_UNSUPPORTED, ovalis_verify(&half, USUAL, DER, 0, IN(other), IN(signature)));

    const ovalis_scheme *with_iv = ovalis_scheme_botan();
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_encrypt(&half, with_iv, NULL, 0, OS, IN(message), IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_decrypt(&key, with_iv, NULL, IN(message), IN(out), &len));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_private_key_encode(&key, "pem", 0, message.data, 0, IN(out), &len));
}

static void storage_apart(void) {
    ovalis_private_key key = new_key(ovalis_curve_p256());
    static struct {
        uint8_t before[64];
        ovalis_public_key key;
        uint8_t after[4096];
    } room;
    room.key = public_half(&key);
    size_t len;
    uint8_t *starts[] = {room.before, (uint8_t *)&room.key, room.after - 1};
    for (size_t i = 0; i < COUNT(starts); i++)
        GIVES(OVALIS_INVALID_PARAMETER,
              ovalis_public_key_prepare(&room.key, OVALIS_SMALL_TABLE, starts[i], 4096, &len));
    CHECK(ovalis_public_key_curve(&room.key) == ovalis_curve_p256());
    OK(ovalis_public_key_prepare(&room.key, OVALIS_SMALL_TABLE, room.after, 4096, &len));
}

#ifdef _WIN32
static void a_message_that_changes(void) {
    puts("SKIPPED: on Windows, the C test of a message that changes, which needs mprotect");
}
#else
static uint8_t *pages;
static size_t page;

// The first read of the second page changes the first, which has been read by then.
static void change_message(int signal) {
    (void)signal;
    pages[0] ^= 1;
    mprotect(pages + page, page, PROT_READ);
}

static void a_message_that_changes(void) {
    ovalis_private_key key = new_key(ovalis_curve_ed25519());
    buffer out = room(64);
    size_t len;
    page = (size_t)sysconf(_SC_PAGESIZE);
    pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    struct sigaction change = {.sa_handler = change_message}, before;
    sigaction(SIGSEGV, &change, &before);
    GIVES(OVALIS_FAULT, ovalis_sign(&key, USUAL, DER, 0, NULL, pages, 2 * page, IN(out), &len));
    sigaction(SIGSEGV, &before, NULL);
    OK(ovalis_sign(&key, USUAL, DER, 0, NULL, pages, 2 * page, IN(out), &len));
    munmap(pages, 2 * page);
}
#endif

// The digest is read for the nonce and again for s. Here it changes when the randomness is drawn.
static int change_digest(void *digest, uint8_t *out, size_t len) {
    *(uint8_t *)digest ^= 1;
    memset(out, 7, len);
    return 0;
}

static void a_digest_that_changes(void) {
    ovalis_private_key key = new_key(ovalis_curve_p256());
    ovalis_public_key half = public_half(&key);
    buffer digest = text("a digest that has 32 bytes in it"), first = copy(IN(digest)),
           out = room(72);
    OK(ovalis_sign_prehashed(&key, ovalis_hash_sha256(), DER, 0,
                             &(ovalis_random){change_digest, digest.data}, IN(digest), IN(out),
                             &out.len));
    OK(ovalis_verify_prehashed(&half, DER, 0, IN(first), IN(out)));
}

void test_defaults(void) {
    a_digest_that_changes();
    weak_signatures(ovalis_curve_p256(), ovalis_hash_sha1());
    weak_signatures(curve_named("P-192"), ovalis_hash_sha256());
    restrictions();
    sha1_with_zeros_in_front();
    a_digest_of_zeros();
    digests();
    things_left_unsaid();
    storage_apart();
    // Valgrind reports the read of a closed page. The sanitised build runs it.
    if (!RUNNING_ON_VALGRIND)
        a_message_that_changes();
}
