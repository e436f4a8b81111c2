#ifndef VERDICT_NAME_H
#define VERDICT_NAME_H

#include "image.h"

static inline const char *verdict_name(image_verdict verdict) {
    static const char *const names[] = {
        [IMAGE_GOOD] = "good",
        [IMAGE_ABSENT] = "absent",
        [IMAGE_MALFORMED] = "malformed",
        [IMAGE_UNSUPPORTED] = "unsupported",
        [IMAGE_UNSIGNED] = "unsigned",
        [IMAGE_WRONG_HASH] = "wrong-hash",
        [IMAGE_WRONG_KEY] = "wrong-key",
        [IMAGE_BAD_SIGNATURE] = "bad-signature",
        [IMAGE_TOO_OLD] = "too-old",
        [IMAGE_CHECK_FAILED] = "check-failed",
        [IMAGE_CANNOT_START] = "cannot-start",
    };
    return names[verdict];
}

#endif
