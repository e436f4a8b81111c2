// Handshakes in memory between builds of Mbed TLS.
//   handshake UNMODIFIED.so OTHER.so...
//   handshake --time UNMODIFIED.so HOOKED.so DRIVER.so
#include "endpoint.h"

#include <mbedtls/ssl.h>
#include <psa/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 101 };

static const setting SETTINGS[] = {
    {"TLS 1.2, P-256", PSA_ECC_FAMILY_SECP_R1, 256, 23, false},
    {"TLS 1.2, brainpoolP256r1", PSA_ECC_FAMILY_BRAINPOOL_P_R1, 256, 26, false},
    {"TLS 1.2, P-521", PSA_ECC_FAMILY_SECP_R1, 521, 25, false},
    {"TLS 1.3, P-256", PSA_ECC_FAMILY_SECP_R1, 256, 23, true},
    {"TLS 1.3, X25519 and P-256", PSA_ECC_FAMILY_SECP_R1, 256, 29, true},
};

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

static void test(const side *plain, const side *changed) {
    for (const setting *how = SETTINGS; how < SETTINGS + COUNT(SETTINGS); how++) {
        static identity who, other;
        double time;
        changed->make_identity(&who, how);
        REQUIRE(converse(how, &who, changed, changed, &time) == 0);
        REQUIRE(converse(how, &who, changed, plain, &time) == 0);
        REQUIRE(converse(how, &who, plain, changed, &time) == 0);
        // A server that lacks its certificate's key is refused, and in the same words.
        plain->make_identity(&other, how);
        who.key = other.key;
        int refusal = converse(how, &who, plain, plain, &time);
        REQUIRE(refusal == (how->is_tls_1_3 ? MBEDTLS_ERR_SSL_HANDSHAKE_FAILURE
                                            : MBEDTLS_ERR_ECP_VERIFY_FAILED));
        int given = converse(how, &who, changed, plain, &time);
        // Version 4's TLS 1.2 gives PSA's status instead.
        REQUIRE(given == refusal || (!how->is_tls_1_3 && given == PSA_ERROR_INVALID_SIGNATURE));
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

static void measure(const side *const builds[3]) {
    puts("| Handshake | Unmodified, ms | Hooks, ms | Speed-up | Driver, ms | Speed-up |");
    puts("|---|--:|--:|--:|--:|--:|");
    for (const setting *how = SETTINGS; how < SETTINGS + COUNT(SETTINGS); how++) {
        static identity who;
        double times[3][ROUNDS], ratios[3][ROUNDS];
        builds[0]->make_identity(&who, how);
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < 3; i++) {
                REQUIRE(converse(how, &who, builds[i], builds[i], &times[i][round]) == 0);
                ratios[i][round] = times[0][round] / times[i][round];
            }
        }
        printf("| %s | %.1f |", how->name, median(times[0]));
        for (int i = 1; i < 3; i++)
            printf(" %.2f | %.1f |", median(times[i]), median(ratios[i]));
        puts("");
    }
}

int main(int count, char **arguments) {
    REQUIRE(count >= 3);
    if (!strcmp(arguments[1], "--time")) {
        REQUIRE(count == 5);
        measure((const side *[]){load(arguments[2], "SIDE"), load(arguments[3], "SIDE"),
                                 load(arguments[4], "SIDE")});
        return 0;
    }
    for (int i = 2; i < count; i++) {
        test(load(arguments[1], "SIDE"), load(arguments[i], "SIDE"));
        printf("%s: TLS 1.2 and 1.3 with itself and with the unmodified build\n", arguments[i]);
    }
}
