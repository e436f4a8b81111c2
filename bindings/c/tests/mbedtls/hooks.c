// Compares the hooks with the code that they replace.
//   hooks UNMODIFIED.so HOOKED.so HOOKED-WITH-FAULT-CHECKS.so
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CURVES = 13 };

int main(int count, char **arguments) {
    bool (*transcripts[3])(size_t, bytes *);
    static bytes expected, given;
    size_t curves = 0, drawn[3] = {0};
    REQUIRE(count == 4);
    for (int i = 0; i < 3; i++)
        *(void **)&transcripts[i] = load(arguments[i + 1], "transcript");
    for (; transcripts[0](curves, &expected); curves++) {
        for (int i = 1; i < 3; i++) {
            REQUIRE(transcripts[i](curves, &given));
            drawn[i] += draws;
            if (expected.len != given.len || memcmp(expected.data, given.data, given.len)) {
                fprintf(stderr, "unmodified:\n%.*s\n%s:\n%.*s", (int)expected.len, expected.data,
                        arguments[i + 1], (int)given.len, given.data);
                exit(1);
            }
        }
    }
    REQUIRE(curves == CURVES);
    // A check repeats an operation, and blinds it afresh.
    REQUIRE(drawn[2] > drawn[1]);
    printf("hooks: blinded, with the same results and errors on %zu curves\n", curves);
}
