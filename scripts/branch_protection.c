// Signs and verifies on each curve that is named, and with RSA. With no argument it calls past a
// landing pad instead, which must kill it. scripts/suites/branch-protection runs it.

#include <ovalis.h>
#include <stdint.h>
#include <stdio.h>

static ovalis_private_key key;

static int signs(void) {
    const ovalis_hash *hash = ovalis_hash_default();
    const ovalis_signature_format *der = ovalis_signature_der();
    const uint8_t message[] = {'h', 'i'};
    ovalis_public_key public_key;
    uint8_t signature[OVALIS_MAX_RSA_BYTES];
    size_t len;

    return ovalis_public_key_from_private_key(&public_key, &key) == OVALIS_OK &&
           ovalis_sign(&key, hash, der, 0, ovalis_random_os(), message, sizeof message, signature,
                       sizeof signature, &len) == OVALIS_OK &&
           ovalis_verify(&public_key, hash, der, 0, message, sizeof message, signature, len) ==
               OVALIS_OK;
}

static int failed(const char *name) {
    fprintf(stderr, "%s: %s\n", name, ovalis_last_error_text());
    return 1;
}

int main(int count, char **names) {
    if (count == 1) {
        ((const char *(*)(void))((uintptr_t)ovalis_version + 4))();
        return 0;
    }
    while (*++names) {
        const ovalis_curve *curve;
        if (ovalis_curve_named(&curve, *names) != OVALIS_OK ||
            ovalis_private_key_generate(&key, curve, 0, ovalis_random_os()) != OVALIS_OK ||
            !signs())
            return failed(*names);
    }
    if (ovalis_private_key_generate_rsa(&key, 2048, 0, ovalis_random_os()) != OVALIS_OK || !signs())
        return failed("RSA");
    return 0;
}
