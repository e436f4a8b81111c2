#include "check.h"

#include <stdio.h>
#include <stdlib.h>

void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        _Exit(1);
    }
}

void check_status(ovalis_status expected, ovalis_status given, const char *what, const char *file,
                  int line) {
    if (given != expected)
        fprintf(stderr, "expected \"%s\", but got \"%s\" (%s)\n", ovalis_status_text(expected),
                ovalis_status_text(given), ovalis_last_error_text());
    check(given == expected, what, file, line);
}

static _Thread_local struct block { struct block *next; } * blocks;

buffer room(size_t len) {
    struct block *block = malloc(sizeof *block + 1 + len);
    CHECK(block != NULL);
    block->next = blocks;
    blocks = block;
    return (buffer){(uint8_t *)(block + 1) + 1, len};
}

void free_buffers(void) {
    for (struct block *next; blocks; blocks = next) {
        next = blocks->next;
        free(blocks);
    }
}

buffer copy(const void *data, size_t len) {
    buffer out = room(len);
    memcpy(out.data, data, len);
    return out;
}

buffer hex(const char *digits) {
    buffer out = room(strlen(digits) / 2);
    for (size_t i = 0; i < out.len; i++)
        CHECK(sscanf(digits + 2 * i, "%2hhx", out.data + i) == 1);
    return out;
}

buffer text(const char *characters) { return copy(characters, strlen(characters)); }

bool same(buffer a, buffer b) { return a.len == b.len && memcmp(a.data, b.data, a.len) == 0; }

ovalis_bytes view(buffer bytes) { return (ovalis_bytes){IN(bytes)}; }

int replay(void *context, uint8_t *out, size_t len) {
    buffer *left = context;
    if (left->len < len)
        return -1;
    memcpy(out, left->data, len);
    *left = (buffer){left->data + len, left->len - len};
    return 0;
}

const ovalis_curve *curve_named(const char *name) {
    const ovalis_curve *curve;
    OK(ovalis_curve_named(&curve, name));
    return curve;
}

ovalis_private_key private_key(const ovalis_curve *curve, const char *digits) {
    ovalis_private_key key;
    buffer bytes = hex(digits);
    OK(ovalis_private_key_from_bytes(&key, curve, OVALIS_LEGACY, IN(bytes)));
    return key;
}

ovalis_private_key new_key(const ovalis_curve *curve) {
    ovalis_private_key key;
    OK(ovalis_private_key_generate(&key, curve, 0, ovalis_random_os()));
    return key;
}

ovalis_public_key public_key(const ovalis_curve *curve, const char *digits) {
    ovalis_public_key key;
    buffer bytes = hex(digits);
    OK(ovalis_public_key_from_bytes(&key, curve, IN(bytes)));
    return key;
}

ovalis_public_key public_half(const ovalis_private_key *key) {
    ovalis_public_key half;
    OK(ovalis_public_key_from_private_key(&half, key));
    return half;
}
