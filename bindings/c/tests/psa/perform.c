#include "perform.h"

#define IN(blob) (blob).data, (blob).len

static psa_status_t use(mbedtls_svc_key_id_t key, const request *r, uint8_t *out, size_t room,
                        size_t *len) {
    switch (r->what) {
    case EXPORT_PUBLIC:
        return psa_export_public_key(key, out, room, len);
    case SIGN_HASH:
        return psa_sign_hash(key, r->alg, IN(r->input), out, room, len);
    case VERIFY_HASH:
        return psa_verify_hash(key, r->alg, IN(r->input), IN(r->extra));
    case SIGN_MESSAGE:
        return psa_sign_message(key, r->alg, IN(r->input), out, room, len);
    case VERIFY_MESSAGE:
        return psa_verify_message(key, r->alg, IN(r->input), IN(r->extra));
    case AGREE:
        return psa_raw_key_agreement(r->alg, key, IN(r->input), out, room, len);
    case ENCRYPT:
        return psa_asymmetric_encrypt(key, r->alg, IN(r->input), IN(r->extra), out, room, len);
    case DECRYPT:
        return psa_asymmetric_decrypt(key, r->alg, IN(r->input), IN(r->extra), out, room, len);
    default:
        return psa_export_key(key, out, room, len);
    }
}

void perform(const request *r, answer *a) {
    const psa_custom_key_parameters_t custom = PSA_CUSTOM_KEY_PARAMETERS_INIT;
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    mbedtls_svc_key_id_t key;
    REQUIRE(psa_crypto_init() == PSA_SUCCESS);
    psa_set_key_type(&attributes, r->type);
    psa_set_key_bits(&attributes, r->bits);
    psa_set_key_algorithm(&attributes, r->alg);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_SIGN_HASH |
                                             PSA_KEY_USAGE_VERIFY_HASH | PSA_KEY_USAGE_DERIVE |
                                             PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT);
    a->bits = a->out.len = 0;
    a->status = r->what == GENERATE
                    ? psa_generate_key_custom(&attributes, &custom, IN(r->extra), &key)
                    : psa_import_key(&attributes, IN(r->key), &key);
    if (a->status != PSA_SUCCESS)
        return;
    REQUIRE(psa_get_key_attributes(key, &attributes) == PSA_SUCCESS);
    a->bits = psa_get_key_bits(&attributes);
    a->status = use(key, r, a->out.data, r->room ? r->room : sizeof a->out.data, &a->out.len);
    psa_reset_key_attributes(&attributes);
    REQUIRE(psa_destroy_key(key) == PSA_SUCCESS);
}
