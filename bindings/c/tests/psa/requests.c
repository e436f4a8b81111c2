#include "requests.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

performer *load_performer(const char *path, const char *symbol) {
    performer *found;
    *(void **)&found = load(path, symbol);
    return found;
}

void fail_on(const request *r, const char *file, int line) {
    fprintf(stderr,
            "%s:%d: operation %d, type %#x, %zu bits, algorithm %#x, lengths %zu, %zu and %zu\n",
            file, line, r->what, r->type, r->bits, r->alg, r->key.len, r->input.len, r->extra.len);
    exit(1);
}

blob gives(psa_status_t status, performer *build, const request *r, const char *file, int line) {
    answer a = {0};
    build(r, &a);
    if (a.status != status) {
        fprintf(stderr, "status %d, and not %d\n", a.status, status);
        fail_on(r, file, line);
    }
    return a.out;
}

request as(operation what, request r) {
    r.what = what;
    return r;
}

request on_public_key(performer *build, request r) {
    request export = as(EXPORT_PUBLIC, r);
    export.room = 0;
    r.key = OK(build, export);
    r.type = PSA_KEY_TYPE_PUBLIC_KEY_OF_KEY_PAIR(r.type);
    return r;
}

blob hex(const char *digits) {
    blob made = {.len = strlen(digits) / 2};
    for (size_t i = 0; i < made.len; i++)
        REQUIRE(sscanf(digits + 2 * i, "%2hhx", &made.data[i]) == 1);
    return made;
}

blob filled(uint8_t byte, size_t len) {
    blob made = {.len = len};
    memset(made.data, byte, len);
    return made;
}

blob noise(size_t len) {
    blob made = {.len = len};
    REQUIRE(test_random(NULL, made.data, len) == 0);
    return made;
}

bool same(blob a, blob b) { return a.len == b.len && !memcmp(a.data, b.data, a.len); }
