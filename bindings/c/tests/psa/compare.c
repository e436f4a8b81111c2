//   compare UNMODIFIED.so DRIVER.so LAYERED.so RSA_BITS...
//   compare UNMODIFIED.so OTHER.so
#include "compare.h"

#include <stdio.h>
#include <stdlib.h>

performer *unmodified, *driver;
static size_t compared;

blob both(psa_status_t status, const request *r, const char *file, int line) {
    answer a[2] = {0};
    for (int i = 0; i < 2; i++) {
        restart_generator(UNLIMITED);
        (i ? driver : unmodified)(r, &a[i]);
    }
    if (a[0].status != status || a[1].status != status || a[0].bits != a[1].bits ||
        (status == PSA_SUCCESS && !same(a[0].out, a[1].out))) {
        fprintf(stderr, "expected %d; unmodified: %d, driver: %d\n", status, a[0].status,
                a[1].status);
        fail_on(r, file, line);
    }
    compared++;
    return a[1].out;
}

size_t needs_generator(request r) {
    restart_generator(UNLIMITED);
    OK(driver, r);
    size_t needed = draws;
    REQUIRE(needed > 0);
    for (size_t limit = 0; limit < needed; limit++) {
        restart_generator(limit);
        GIVES(PSA_ERROR_INSUFFICIENT_ENTROPY, driver, r);
    }
    restart_generator(UNLIMITED);
    return needed;
}

static size_t compare(const char *path, char **rsa_sizes) {
    driver = load_performer(path, "perform");
    compared = 0;
    size_t drawn = compare_ecc();
    for (; *rsa_sizes; rsa_sizes++)
        compare_rsa(strtoul(*rsa_sizes, NULL, 10));
    printf("%s: blinded, with the same answers to %zu requests\n", path, compared);
    return drawn;
}

int main(int count, char **arguments) {
    REQUIRE(count >= 3);
    unmodified = load_performer(arguments[1], "perform");
    if (count == 3) {
        compare(arguments[2], (char *[]){"2048", NULL});
        return 0;
    }
    size_t drawn = compare(arguments[2], arguments + 4);
    compare_fallbacks(false);
    // A fault check repeats an operation, and blinds it afresh.
    REQUIRE(compare(arguments[3], arguments + 4) > drawn);
    compare_fallbacks(true);
}
