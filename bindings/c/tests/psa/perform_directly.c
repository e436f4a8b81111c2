#include "perform.h"

#include <ovalis_psa.h>

#define IN(blob) (blob).data, (blob).len

static psa_status_t call(const psa_key_attributes_t *key, const request *r, uint8_t *out,
                         size_t room, size_t *len, size_t *bits) {
    switch (r->what) {
    case GENERATE:
        return ovalis_psa_generate_key(key, out, room, len);
    case IMPORT:
        return ovalis_psa_import_key(key, IN(r->key), out, room, len, bits);
    case EXPORT_PUBLIC:
        return ovalis_psa_export_public_key(key, IN(r->key), out, room, len);
    case SIGN_HASH:
        return ovalis_psa_sign_hash(key, IN(r->key), r->alg, IN(r->input), out, room, len);
    case VERIFY_HASH:
        return ovalis_psa_verify_hash(key, IN(r->key), r->alg, IN(r->input), IN(r->extra));
    case SIGN_MESSAGE:
        return ovalis_psa_sign_message(key, IN(r->key), r->alg, IN(r->input), out, room, len);
    case VERIFY_MESSAGE:
        return ovalis_psa_verify_message(key, IN(r->key), r->alg, IN(r->input), IN(r->extra));
    case AGREE:
        return ovalis_psa_key_agreement(key, IN(r->key), r->alg, IN(r->input), out, room, len);
    case ENCRYPT:
        return ovalis_psa_asymmetric_encrypt(key, IN(r->key), r->alg, IN(r->input), IN(r->extra),
                                             out, room, len);
    default:
        return ovalis_psa_asymmetric_decrypt(key, IN(r->key), r->alg, IN(r->input), IN(r->extra),
                                             out, room, len);
    }
}

void perform_directly(const request *r, answer *a) {
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    REQUIRE(psa_crypto_init() == PSA_SUCCESS);
    psa_set_key_type(&attributes, r->type);
    psa_set_key_bits(&attributes, r->bits);
    a->bits = r->bits;
    a->out.len = 0;
    a->status = call(&attributes, r, a->out.data, r->room ? r->room : sizeof a->out.data,
                     &a->out.len, &a->bits);
    REQUIRE(a->status == PSA_SUCCESS || a->out.len == 0);
}
