// Runs image.c on the host. Each argument is a slot whose name ends in its verdict. The first has
// the security counter 7, and is also altered in every bit, cut at every length, and misread.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "demo/verdict_name.h"

enum { COUNTER = 7 };

static uint8_t flash[0x20000];
static uint32_t slot_size, next_offset, unreadable_offset = UINT32_MAX;

static void expect(bool condition, const char *what, uint32_t where) {
    if (!condition) {
        fprintf(stderr, "FAILED: %s, at %lu\n", what, (unsigned long)where);
        exit(1);
    }
}

static bool read_flash(uint32_t offset, uint8_t *out, uint32_t len) {
    expect(offset == next_offset, "each byte is read once, in order", offset);
    expect(len <= slot_size - offset, "a read stays in the slot", offset);
    memcpy(out, flash + offset, len);
    next_offset += len;
    return unreadable_offset < offset || unreadable_offset >= next_offset;
}

static image_verdict check(uint32_t size, uint32_t min_counter) {
    const image_slot slot = {size, read_flash, min_counter};
    image_payload payload = {0, 0};
    slot_size = size;
    next_offset = 0;
    image_verdict verdict = image_check(&slot, &payload);
    expect((verdict == IMAGE_GOOD) == (payload.size != 0), "only a good image has a payload", size);
    return verdict;
}

static void check_file(const char *path) {
    FILE *file = fopen(path, "rb");
    expect(file && fread(flash, sizeof flash, 1, file) == 1 && fclose(file) == 0, path, 0);
    const char *wanted = strrchr(path, '.') + 1, *verdict = verdict_name(check(sizeof flash, 0));
    // The vector table is not image.c's to check.
    if (strcmp(verdict, strcmp(wanted, "cannot-start") ? wanted : "good")) {
        fprintf(stderr, "FAILED: %s is %s\n", path, verdict);
        exit(1);
    }
    if (strstr(path, "/plain."))
        expect(check(sizeof flash, 1) == IMAGE_TOO_OLD, "no counter counts as 0", 0);
}

static void sweep(void) {
    expect(check(sizeof flash, COUNTER + 1) == IMAGE_TOO_OLD, "a lower counter is refused", 0);
    expect(check(sizeof flash, COUNTER) == IMAGE_GOOD, "an equal counter is allowed", 0);
    const uint32_t size = next_offset;
    for (uint32_t at = 0; at < size; at++) {
        for (int bit = 0; bit < 8; bit++) {
            flash[at] ^= 1 << bit;
            expect(check(sizeof flash, 0) != IMAGE_GOOD, "an altered bit is refused", at);
            flash[at] ^= 1 << bit;
        }
        expect(check(at, 0) == IMAGE_MALFORMED, "a slot that ends early is refused", at);
        unreadable_offset = at;
        expect(check(size, 0) == IMAGE_CHECK_FAILED, "a failed read is reported", at);
        unreadable_offset = UINT32_MAX;
    }
    expect(check(size, 0) == IMAGE_GOOD, "the image is still good", size);
    printf("%lu altered bits are refused, ", 8ul * size);
}

int main(int count, char **paths) {
    expect(count > 2, "there are slots to check", 0);
    check_file(paths[1]);
    sweep();
    for (int i = 2; i < count; i++)
        check_file(paths[i]);
    printf("and %d slots get their verdicts\n", count - 2);
    return 0;
}
