// Handshakes in memory between two builds of Mbed TLS.
//   handshake UNMODIFIED.so HOOKED.so [--time]
#include "side.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 21, CURVES = 13 };

static const setting SETTINGS[] = {
    {"TLS 1.2, P-256", "secp256r1", 23, false},
    {"TLS 1.2, brainpoolP256r1", "brainpoolP256r1", 26, false},
    {"TLS 1.3, P-256", "secp256r1", 23, true},
};

void require(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        exit(1);
    }
}

static const side *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    require(library != NULL, dlerror(), __FILE__, __LINE__);
    return dlsym(library, "SIDE");
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

// Gives the first error, and the time that both ends spent on the handshake.
static int converse(const setting *how, const identity *who, const side *client, const side *server,
                    double *time) {
    static bytes up, down;
    up.len = down.len = 0;
    endpoint *near = client->open(how, who, false, &down, &up);
    endpoint *far = server->open(how, who, true, &up, &down);
    int asked = 1, answered = 1;
    double start = milliseconds();
    for (int flights = 0; (asked || answered) && asked >= 0 && answered >= 0; flights++) {
        REQUIRE(flights < 10);
        asked = client->shake(near);
        answered = server->shake(far);
    }
    *time = milliseconds() - start;
    if (!asked && !answered) {
        client->send(near, "question");
        server->expect(far, "question");
        server->send(far, "answer");
        client->expect(near, "answer");
    }
    client->close(near);
    server->close(far);
    return asked < 0 ? asked : answered;
}

static void test(const side *plain, const side *hooked) {
    static bytes expected, given;
    size_t curves = 0;
    for (; plain->transcript(curves, &expected); curves++) {
        REQUIRE(hooked->transcript(curves, &given));
        if (expected.len != given.len || memcmp(expected.data, given.data, given.len)) {
            fprintf(stderr, "unmodified:\n%.*s\nhooked:\n%.*s", (int)expected.len, expected.data,
                    (int)given.len, given.data);
            exit(1);
        }
    }
    REQUIRE(curves == CURVES);
    printf("Mbed TLS: the same results and errors on %zu curves\n", curves);

    for (const setting *how = SETTINGS; how < SETTINGS + sizeof SETTINGS / sizeof *how; how++) {
        static identity who, other;
        double time;
        hooked->make_identity(&who, how->key_curve);
        REQUIRE(converse(how, &who, hooked, hooked, &time) == 0);
        REQUIRE(converse(how, &who, hooked, plain, &time) == 0);
        REQUIRE(converse(how, &who, plain, hooked, &time) == 0);
        // A server that lacks its certificate's key is refused, and in the same words.
        plain->make_identity(&other, how->key_curve);
        who.key = other.key;
        int refusal = converse(how, &who, plain, plain, &time);
        REQUIRE(refusal < 0 && converse(how, &who, hooked, plain, &time) == refusal);
        printf("%s: passed\n", how->name);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

static void measure(const side *plain, const side *hooked) {
    puts("| Handshake | Unmodified, ms | With Ovalis, ms | Speed-up |\n|---|--:|--:|--:|");
    for (const setting *how = SETTINGS; how < SETTINGS + sizeof SETTINGS / sizeof *how; how++) {
        static identity who;
        double before[ROUNDS], after[ROUNDS], ratios[ROUNDS];
        plain->make_identity(&who, how->key_curve);
        for (int round = 0; round < ROUNDS; round++) {
            REQUIRE(converse(how, &who, plain, plain, &before[round]) == 0);
            REQUIRE(converse(how, &who, hooked, hooked, &after[round]) == 0);
            ratios[round] = before[round] / after[round];
        }
        printf("| %s | %.1f | %.2f | %.1f |\n", how->name, median(before), median(after),
               median(ratios));
    }
}

int main(int count, char **arguments) {
    REQUIRE(count == 3 || (count == 4 && !strcmp(arguments[3], "--time")));
    (count == 3 ? test : measure)(load(arguments[1]), load(arguments[2]));
}
