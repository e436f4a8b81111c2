#include "check.h"

#include <stdio.h>

#define RUN(test) (test_##test(), free_buffers(), printf(#test ": passed\n"))

int main(void) {
    CHECK(strcmp(ovalis_version(), OVALIS_VERSION) == 0);
    RUN(signing);
    RUN(agreement);
    RUN(encryption);
    RUN(points);
    RUN(curves);
    RUN(scalars);
    RUN(hashes);
    RUN(drbg);
    RUN(rsa);
    RUN(pairings);
    RUN(batches);
    RUN(hardened);
#ifdef _WIN32
    puts("SKIPPED: on Windows, the C tests of coprocessors, which need GMP");
#else
    RUN(coprocessor);
    RUN(modular);
#endif
    RUN(files);
    RUN(defaults);
    RUN(misuse);
    RUN(threads);
}
