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
#ifdef _WIN32
    puts("SKIPPED: on Windows, the C tests of a coprocessor, which need GMP");
#else
    RUN(coprocessor);
#endif
    RUN(files);
    RUN(defaults);
    RUN(misuse);
    RUN(threads);
}
