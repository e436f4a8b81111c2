// RSA keys in PSA's formats, which are PKCS #1's.

#include "ovalis_psa_internal.h"

// Mbed TLS sizes its buffers by its own limit, and for whole bytes.
static bool is_supported(size_t bits) {
#ifdef PSA_VENDOR_RSA_MAX_KEY_BITS
    if (bits > PSA_VENDOR_RSA_MAX_KEY_BITS)
        return false;
#endif
    return bits >= 512 && bits <= OVALIS_MAX_RSA_BITS && bits % 8 == 0;
}

psa_status_t ovalis_psa_rsa_load_private(ovalis_rsa_private_key *secret, const driver_key *key) {
    return ovalis_psa_status(ovalis_rsa_private_key_from_der(secret, sizeof *secret, OVALIS_LEGACY,
                                                             key->data, key->len));
}

psa_status_t ovalis_psa_rsa_load_public(ovalis_rsa_public_key *public_key, const driver_key *key) {
    if (!WANTS_RSA_PAIRS || PSA_KEY_TYPE_IS_PUBLIC_KEY(key->type))
        return ovalis_psa_status(
            ovalis_rsa_public_key_from_der(public_key, sizeof *public_key, key->data, key->len));
    ovalis_rsa_private_key secret;
    TRY(ovalis_psa_rsa_load_private(&secret, key));
    ovalis_status status =
        ovalis_rsa_public_key_from_private_key(public_key, sizeof *public_key, &secret);
    ovalis_rsa_private_key_wipe(&secret, sizeof secret);
    return ovalis_psa_status(status);
}

psa_status_t ovalis_psa_rsa_export_public(const driver_key *key, driver_output *out) {
    ovalis_rsa_public_key public_key;
    TRY(ovalis_psa_rsa_load_public(&public_key, key));
    return ovalis_psa_status(ovalis_rsa_public_key_to_der(&public_key, INTO(out)));
}

static psa_status_t import_public(driver_key *key, driver_output *out) {
    ovalis_rsa_public_key public_key;
    TRY(ovalis_psa_rsa_load_public(&public_key, key));
    key->bits = ovalis_rsa_public_key_bits(&public_key);
    return is_supported(key->bits) ? ovalis_psa_put(out, key->data, key->len)
                                   : PSA_ERROR_NOT_SUPPORTED;
}

// Ovalis computes the values for the Chinese remainder theorem itself, so the key is written anew.
static psa_status_t import_private(driver_key *key, driver_output *out) {
    ovalis_rsa_private_key secret;
    psa_status_t status = PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_rsa_load_private(&secret, key));
    key->bits = ovalis_rsa_private_key_bits(&secret);
    if (is_supported(key->bits))
        status = ovalis_psa_status(ovalis_rsa_private_key_to_der(&secret, INTO(out)));
    ovalis_rsa_private_key_wipe(&secret, sizeof secret);
    // If it has grown, those values were wrong.
    return status == PSA_ERROR_BUFFER_TOO_SMALL && out->size >= key->len
               ? PSA_ERROR_INVALID_ARGUMENT
               : status;
}

psa_status_t ovalis_psa_rsa_import(driver_key *key, driver_output *out) {
    if (PSA_KEY_TYPE_IS_PUBLIC_KEY(key->type))
        return import_public(key, out);
    return WANTS_RSA_PAIRS ? import_private(key, out) : PSA_ERROR_NOT_SUPPORTED;
}

psa_status_t ovalis_psa_rsa_generate(const driver_key *key, driver_output *out) {
    ovalis_rsa_private_key secret;
    if (!is_supported(key->bits))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_status(ovalis_rsa_private_key_generate(&secret, sizeof secret, key->bits,
                                                          OVALIS_LEGACY, &ovalis_psa_random)));
    ovalis_status status = ovalis_rsa_private_key_to_der(&secret, INTO(out));
    ovalis_rsa_private_key_wipe(&secret, sizeof secret);
    return ovalis_psa_status(status);
}
