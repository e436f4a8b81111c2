// A public key, a signature with SHA-256 and RFC 6979, its check, and ECDH, on P-256.
#include "firmware.h"

bool run(void) {
    const ovalis_curve *curve = ovalis_curve_p256();
    const ovalis_hash *hash = ovalis_hash_sha256();
    const ovalis_signature_format *raw = ovalis_signature_raw();
    const uint8_t *message = (const uint8_t *)"sample";
    ovalis_private_key key;
    ovalis_public_key peer;
    uint8_t out[65];
    size_t len;
    return OK(ovalis_private_key_from_bytes(&key, curve, 0, ALL(SECRET))) &&
           OK(ovalis_public_key_from_private_key(&peer, &key)) &&
           OK(ovalis_public_key_to_bytes(&peer, 0, ALL(out), &len)) &&
           same(out, len, ALL(PUBLIC)) &&
           OK(ovalis_sign(&key, hash, raw, OVALIS_DETERMINISTIC, NULL, message, 6, ALL(out),
                          &len)) &&
           same(out, len, ALL(SIGNATURE)) &&
           OK(ovalis_verify(&peer, hash, raw, 0, message, 6, ALL(SIGNATURE))) &&
           !OK(ovalis_verify(&peer, hash, raw, 0, message, 5, ALL(SIGNATURE))) &&
           OK(ovalis_private_key_from_bytes(&key, curve, 0, ALL(OURS))) &&
           OK(ovalis_public_key_from_sec1_uncompressed(&peer, curve, ALL(THEIRS))) &&
           OK(ovalis_derive(&key, &peer, ALL(out), &len)) && same(out, len, ALL(SHARED));
}
