#include "check.h"

#include <pthread.h>

static ovalis_private_key key;
static ovalis_public_key prepared;

static void *work(void *unused) {
    const ovalis_hash *hash = ovalis_hash_default();
    const ovalis_signature_format *der = ovalis_signature_der();
    buffer message = text("message"), signature;
    for (int round = 0; round < 8; round++) {
        OUTPUT(signature, ovalis_sign, &key, hash, der, 0, ovalis_random_os(), IN(message));
        OK(ovalis_verify(&prepared, hash, der, 0, IN(message), IN(signature)));
    }
    free_buffers();
    return unused;
}

// Threads share keys, and each has its own last error.
void test_threads(void) {
    pthread_t threads[4];
    buffer table;
    key = new_key(ovalis_curve_p256());
    prepared = public_half(&key);
    OUTPUT(table, ovalis_public_key_prepare, &prepared, 0);
    GIVES(OVALIS_NULL_POINTER, ovalis_public_key_prepare(NULL, 0, IN(table), &table.len));
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(strcmp(ovalis_last_error_text(), ovalis_status_text(OVALIS_NULL_POINTER)) == 0);
}
