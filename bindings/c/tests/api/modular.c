// A driver for a model of a device that computes modulo any number, with GMP.
#include "check.h"

#include <gmp.h>

typedef struct {
    int products, public_powers, secret_powers, failure;
} device;

static int compute(device *d, uint8_t *out, ovalis_bytes a, ovalis_bytes b, const uint8_t *modulus,
                   bool is_power) {
    mpz_t x, y, m;
    mpz_inits(x, y, m, NULL);
    mpz_import(x, a.len, 1, 1, 0, 0, a.data);
    mpz_import(y, b.len, 1, 1, 0, 0, b.data);
    mpz_import(m, a.len, 1, 1, 0, 0, modulus);
    if (is_power)
        mpz_powm(x, x, y, m);
    else
        mpz_mul(x, x, y);
    mpz_mod(x, x, m);
    memset(out, 0, a.len);
    mpz_export(out + a.len - mpz_sizeinbase(x, 256), NULL, 1, 1, 0, 0, x);
    mpz_clears(x, y, m, NULL);
    return d->failure;
}

static int mul(void *context, uint8_t *out, const uint8_t *a, const uint8_t *b,
               const uint8_t *modulus, size_t len) {
    device *d = context;
    d->products++;
    return compute(d, out, (ovalis_bytes){a, len}, (ovalis_bytes){b, len}, modulus, false);
}

static int power(void *context, uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                 size_t exponent_len, bool is_public, const uint8_t *modulus, size_t len) {
    device *d = context;
    ++*(is_public ? &d->public_powers : &d->secret_powers);
    return compute(d, out, (ovalis_bytes){base, len}, (ovalis_bytes){exponent, exponent_len},
                   modulus, true);
}

void test_modular(void) {
    device d = {0};
    ovalis_modular_coprocessor driver = {sizeof driver, &d, mul, power};
    const ovalis_hash *hash = ovalis_hash_sha256();
    const ovalis_signature_format *raw = ovalis_signature_raw();
    const ovalis_curve *curve, *prepared;
    buffer storage, table, der = hex(RSA_KEY), message = text("sample"), signature = room(128);
    size_t len;

    OUTPUT(storage, ovalis_curve_order_over, &curve, ovalis_curve_p256(), &driver);
    OUTPUT(table, ovalis_curve_prepare, &prepared, curve, OVALIS_SMALL_TABLE);
    check_p256(prepared);
    CHECK(table.len > 0 && d.products > 0 && d.public_powers > 0 && d.secret_powers == 0);
    ovalis_private_key key = new_key(prepared);
    d.failure = 1;
    GIVES(OVALIS_BACKEND,
          ovalis_sign(&key, hash, raw, 0, ovalis_random_os(), IN(message), IN(signature), &len));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_rsa_private_key_use_coprocessor(&key, &driver));
    GIVES(OVALIS_UNSUPPORTED,
          ovalis_curve_order_over(&curve, ovalis_curve_ed25519(), &driver, IN(storage), &len));

    d = (device){0};
    OK(ovalis_rsa_private_key_from_der(&key, sizeof key, OVALIS_LEGACY, IN(der)));
    ovalis_rsa_public_key half = public_half(&key);
    OK(ovalis_rsa_private_key_use_coprocessor(&key, &driver));
    OK(ovalis_rsa_public_key_use_coprocessor(&half, &driver));
    OK(ovalis_sign(&key, hash, raw, OVALIS_PKCS1, ovalis_random_os(), IN(message), IN(signature),
                   &len));
    CHECK(same(signature, hex(RSA_SIGNATURE)) && d.public_powers == 2 && d.secret_powers == 2);
    OK(ovalis_verify(&half, hash, raw, OVALIS_LEGACY, IN(message), IN(signature)));
    d.failure = 1;
    GIVES(OVALIS_BACKEND,
          ovalis_verify(&half, hash, raw, OVALIS_LEGACY, IN(message), IN(signature)));
    driver.power = NULL;
    GIVES(OVALIS_NULL_POINTER, ovalis_rsa_public_key_use_coprocessor(&half, &driver));
}
