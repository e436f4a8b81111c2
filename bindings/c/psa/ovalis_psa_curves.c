// PSA's names for curves: a family, and a size in bits.

#include "ovalis_psa_internal.h"

// The specification has this family, and Mbed TLS's headers lack it.
#ifndef PSA_ECC_FAMILY_FRP
#define PSA_ECC_FAMILY_FRP ((psa_ecc_family_t)0x33)
#endif

// Every curve that the specification names, wanted or not.
static const struct {
    psa_ecc_family_t family;
    uint16_t bits;
} NAMED[] = {
    // clang-format off
    {PSA_ECC_FAMILY_SECP_R1, 192}, {PSA_ECC_FAMILY_SECP_R1, 224},
    {PSA_ECC_FAMILY_SECP_R1, 256}, {PSA_ECC_FAMILY_SECP_R1, 384},
    {PSA_ECC_FAMILY_SECP_R1, 521},
    {PSA_ECC_FAMILY_SECP_R2, 160},
    {PSA_ECC_FAMILY_SECP_K1, 192}, {PSA_ECC_FAMILY_SECP_K1, 225},
    {PSA_ECC_FAMILY_SECP_K1, 256},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 160}, {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 192},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 224}, {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 256},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 320}, {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 384},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 512},
    {PSA_ECC_FAMILY_FRP, 256},
    {PSA_ECC_FAMILY_SECT_K1, 163}, {PSA_ECC_FAMILY_SECT_K1, 233},
    {PSA_ECC_FAMILY_SECT_K1, 239}, {PSA_ECC_FAMILY_SECT_K1, 283},
    {PSA_ECC_FAMILY_SECT_K1, 409}, {PSA_ECC_FAMILY_SECT_K1, 571},
    {PSA_ECC_FAMILY_SECT_R1, 163}, {PSA_ECC_FAMILY_SECT_R1, 233},
    {PSA_ECC_FAMILY_SECT_R1, 283}, {PSA_ECC_FAMILY_SECT_R1, 409},
    {PSA_ECC_FAMILY_SECT_R1, 571},
    {PSA_ECC_FAMILY_SECT_R2, 163},
    {PSA_ECC_FAMILY_MONTGOMERY, 255}, {PSA_ECC_FAMILY_MONTGOMERY, 448},
    {PSA_ECC_FAMILY_TWISTED_EDWARDS, 255}, {PSA_ECC_FAMILY_TWISTED_EDWARDS, 448},
    // clang-format on
};

#define NAME(family, bits) ((uint32_t)(bits) << 8 | (family))

// Only these curves are linked.
static const ovalis_curve *wanted(psa_ecc_family_t family, size_t bits) {
    switch (NAME(family, bits)) {
#ifdef PSA_WANT_ECC_SECP_R1_192
    case NAME(PSA_ECC_FAMILY_SECP_R1, 192):
        return ovalis_curve_secp192r1();
#endif
#ifdef PSA_WANT_ECC_SECP_R1_224
    case NAME(PSA_ECC_FAMILY_SECP_R1, 224):
        return ovalis_curve_secp224r1();
#endif
#ifdef PSA_WANT_ECC_SECP_R1_256
    case NAME(PSA_ECC_FAMILY_SECP_R1, 256):
        return ovalis_curve_secp256r1();
#endif
#ifdef PSA_WANT_ECC_SECP_R1_384
    case NAME(PSA_ECC_FAMILY_SECP_R1, 384):
        return ovalis_curve_secp384r1();
#endif
#ifdef PSA_WANT_ECC_SECP_R1_521
    case NAME(PSA_ECC_FAMILY_SECP_R1, 521):
        return ovalis_curve_secp521r1();
#endif
#ifdef PSA_WANT_ECC_SECP_R2_160
    case NAME(PSA_ECC_FAMILY_SECP_R2, 160):
        return ovalis_curve_secp160r2();
#endif
#ifdef PSA_WANT_ECC_SECP_K1_192
    case NAME(PSA_ECC_FAMILY_SECP_K1, 192):
        return ovalis_curve_secp192k1();
#endif
#ifdef PSA_WANT_ECC_SECP_K1_225
    case NAME(PSA_ECC_FAMILY_SECP_K1, 225):
        return ovalis_curve_secp224k1();
#endif
#ifdef PSA_WANT_ECC_SECP_K1_256
    case NAME(PSA_ECC_FAMILY_SECP_K1, 256):
        return ovalis_curve_secp256k1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_160
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 160):
        return ovalis_curve_brainpool_p160r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_192
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 192):
        return ovalis_curve_brainpool_p192r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_224
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 224):
        return ovalis_curve_brainpool_p224r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_256
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 256):
        return ovalis_curve_brainpool_p256r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_320
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 320):
        return ovalis_curve_brainpool_p320r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_384
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 384):
        return ovalis_curve_brainpool_p384r1();
#endif
#ifdef PSA_WANT_ECC_BRAINPOOL_P_R1_512
    case NAME(PSA_ECC_FAMILY_BRAINPOOL_P_R1, 512):
        return ovalis_curve_brainpool_p512r1();
#endif
#ifdef PSA_WANT_ECC_FRP_256
    case NAME(PSA_ECC_FAMILY_FRP, 256):
        return ovalis_curve_frp256v1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_163
    case NAME(PSA_ECC_FAMILY_SECT_K1, 163):
        return ovalis_curve_sect163k1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_233
    case NAME(PSA_ECC_FAMILY_SECT_K1, 233):
        return ovalis_curve_sect233k1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_239
    case NAME(PSA_ECC_FAMILY_SECT_K1, 239):
        return ovalis_curve_sect239k1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_283
    case NAME(PSA_ECC_FAMILY_SECT_K1, 283):
        return ovalis_curve_sect283k1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_409
    case NAME(PSA_ECC_FAMILY_SECT_K1, 409):
        return ovalis_curve_sect409k1();
#endif
#ifdef PSA_WANT_ECC_SECT_K1_571
    case NAME(PSA_ECC_FAMILY_SECT_K1, 571):
        return ovalis_curve_sect571k1();
#endif
#ifdef PSA_WANT_ECC_SECT_R1_163
    case NAME(PSA_ECC_FAMILY_SECT_R1, 163):
        return ovalis_curve_sect163r1();
#endif
#ifdef PSA_WANT_ECC_SECT_R1_233
    case NAME(PSA_ECC_FAMILY_SECT_R1, 233):
        return ovalis_curve_sect233r1();
#endif
#ifdef PSA_WANT_ECC_SECT_R1_283
    case NAME(PSA_ECC_FAMILY_SECT_R1, 283):
        return ovalis_curve_sect283r1();
#endif
#ifdef PSA_WANT_ECC_SECT_R1_409
    case NAME(PSA_ECC_FAMILY_SECT_R1, 409):
        return ovalis_curve_sect409r1();
#endif
#ifdef PSA_WANT_ECC_SECT_R1_571
    case NAME(PSA_ECC_FAMILY_SECT_R1, 571):
        return ovalis_curve_sect571r1();
#endif
#ifdef PSA_WANT_ECC_SECT_R2_163
    case NAME(PSA_ECC_FAMILY_SECT_R2, 163):
        return ovalis_curve_sect163r2();
#endif
#ifdef PSA_WANT_ECC_MONTGOMERY_255
    case NAME(PSA_ECC_FAMILY_MONTGOMERY, 255):
        return ovalis_curve_curve25519();
#endif
#ifdef PSA_WANT_ECC_MONTGOMERY_448
    case NAME(PSA_ECC_FAMILY_MONTGOMERY, 448):
        return ovalis_curve_curve448();
#endif
#ifdef PSA_WANT_ECC_TWISTED_EDWARDS_255
    case NAME(PSA_ECC_FAMILY_TWISTED_EDWARDS, 255):
        return ovalis_curve_ed25519();
#endif
#ifdef PSA_WANT_ECC_TWISTED_EDWARDS_448
    case NAME(PSA_ECC_FAMILY_TWISTED_EDWARDS, 448):
        return ovalis_curve_ed448();
#endif
    default:
        return NULL;
    }
}

size_t ovalis_psa_ecc_key_len(psa_key_type_t type, size_t bits) {
    psa_ecc_family_t family = PSA_KEY_TYPE_ECC_GET_FAMILY(type);
    size_t len = PSA_BITS_TO_BYTES(bits);
    // An Ed448 key has a byte more than its field.
    if (family == PSA_ECC_FAMILY_TWISTED_EDWARDS)
        return len + (bits == 448);
    if (PSA_KEY_TYPE_IS_KEY_PAIR(type) || family == PSA_ECC_FAMILY_MONTGOMERY)
        return len;
    // 04 || x || y. PSA counts secp224k1 by its order, which has a bit more than its field.
    return 1 + 2 * (len - (bits == 225));
}

psa_status_t ovalis_psa_find_curve(driver_key *key) {
    psa_ecc_family_t family = PSA_KEY_TYPE_ECC_GET_FAMILY(key->type);
    key->curve = wanted(family, key->bits);
    return key->curve ? PSA_SUCCESS : PSA_ERROR_NOT_SUPPORTED;
}

psa_status_t ovalis_psa_find_bits(driver_key *key) {
    psa_ecc_family_t family = PSA_KEY_TYPE_ECC_GET_FAMILY(key->type);
    bool knows_family = false, fits_unwanted = false;
    size_t found = 0;
    for (size_t i = 0; i < sizeof NAMED / sizeof *NAMED; i++) {
        size_t bits = NAMED[i].bits;
        if (NAMED[i].family != family)
            continue;
        knows_family = true;
        if ((key->bits && key->bits != bits) || key->len != ovalis_psa_ecc_key_len(key->type, bits))
            continue;
        if (!wanted(family, bits))
            fits_unwanted = true;
        else if (found)
            // The keys of sect233k1 and sect239k1 have one length, so the caller must give a size.
            return PSA_ERROR_INVALID_ARGUMENT;
        else
            found = bits;
    }
    if (!found)
        return knows_family && !fits_unwanted ? PSA_ERROR_INVALID_ARGUMENT
                                              : PSA_ERROR_NOT_SUPPORTED;
    key->bits = found;
    return PSA_SUCCESS;
}
