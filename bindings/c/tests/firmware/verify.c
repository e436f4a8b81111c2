// What a boot loader needs: one check of a digest on P-256.
#include "firmware.h"

bool run(void) {
    ovalis_public_key key;
    const ovalis_signature_format *raw = ovalis_signature_raw();
    return OK(ovalis_public_key_from_sec1_uncompressed(&key, ovalis_curve_p256(), ALL(PUBLIC))) &&
           OK(ovalis_verify_prehashed(&key, raw, 0, ALL(DIGEST), ALL(SIGNATURE))) &&
           !OK(ovalis_verify_prehashed(&key, raw, 0, DIGEST, 31, ALL(SIGNATURE)));
}
