// Runs each entry point on a stack of its own, and searches that for eight bytes of any secret.
//   wiping DRIVER.so
#define _GNU_SOURCE
#include "requests.h"

#include <stdio.h>
#include <string.h>
#include <ucontext.h>

static performer *direct;
static uint8_t stack[1 << 20];
static request asked;
static answer given;

static void call(void) { direct(&asked, &given); }

static void leak(void) {
    volatile blob copy = asked.key;
    (void)copy;
}

static void run(void (*work)(void)) {
    static ucontext_t here, there;
    memset(stack, 0, sizeof stack);
    REQUIRE(getcontext(&there) == 0);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    there.uc_link = &here;
    makecontext(&there, work, 0);
    restart_generator(UNLIMITED);
    REQUIRE(swapcontext(&here, &there) == 0 && given.status == PSA_SUCCESS);
}

// As bytes, or as a little-endian word of the number.
static bool is_left(blob secret) {
    for (size_t end = secret.len; end >= 8; end -= 8) {
        uint8_t *piece = secret.data + end - 8, word[8];
        for (int i = 0; i < 8; i++)
            word[i] = piece[7 - i];
        if (memmem(stack, sizeof stack, piece, 8) || memmem(stack, sizeof stack, word, 8))
            return true;
    }
    return false;
}

static blob perform_and_search(operation what, psa_algorithm_t alg, blob secret) {
    asked.what = what;
    asked.alg = alg;
    run(call);
    if (is_left(secret) || (what == AGREE && is_left(given.out)))
        fail_on(&asked, __FILE__, __LINE__);
    return given.out;
}

static void p256(void) {
    // RFC 6979, A.2.5: the key, SHA-256 of "sample", and the nonce.
    blob key = hex("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721");
    blob digest = hex("af2bdbe1aa9b6ec1e2ade1d694f41fc71a831d0268e9891562113d8a62add1bf");
    blob derived = hex("a6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60");
    restart_generator(UNLIMITED);
    blob drawn = noise(32);
    asked = (request){.type = PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1),
                      .bits = 256,
                      .key = key,
                      .input = digest};
    run(leak);
    REQUIRE(is_left(key));
    REQUIRE(same(perform_and_search(GENERATE, 0, drawn), drawn));
    perform_and_search(IMPORT, 0, key);
    perform_and_search(SIGN_HASH, PSA_ALG_ECDSA(SHA_256), key);
    REQUIRE(!is_left(drawn));
    perform_and_search(SIGN_HASH, PSA_ALG_DETERMINISTIC_ECDSA(SHA_256), key);
    REQUIRE(!is_left(derived));
    asked.input = perform_and_search(EXPORT_PUBLIC, 0, key);
    perform_and_search(AGREE, PSA_ALG_ECDH, key);
}

static void rsa(void) {
    asked = (request){.what = GENERATE, .type = PSA_KEY_TYPE_RSA_KEY_PAIR, .bits = 1024};
    restart_generator(UNLIMITED);
    asked.key = OK(direct, asked);
    // All that follows n and e is secret.
    blob secret = {.len = asked.key.len - 150};
    memcpy(secret.data, asked.key.data + 150, secret.len);
    REQUIRE(same(perform_and_search(GENERATE, 0, secret), asked.key));
    perform_and_search(IMPORT, 0, secret);
    perform_and_search(EXPORT_PUBLIC, 0, secret);
    blob plaintext = asked.input =
        hex("00112233445566778899aabbccddeeff0123456789abcdeffedcba9876543210");
    perform_and_search(SIGN_HASH, PSA_ALG_RSA_PSS(SHA_256), secret);
    asked.input = perform_and_search(ENCRYPT, PSA_ALG_RSA_OAEP(SHA_256), plaintext);
    REQUIRE(same(perform_and_search(DECRYPT, PSA_ALG_RSA_OAEP(SHA_256), secret), plaintext));
    REQUIRE(!is_left(plaintext));
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    direct = load_performer(arguments[1], "perform_directly");
    p256();
    rsa();
    puts("driver: no secret is left on the stack");
}
