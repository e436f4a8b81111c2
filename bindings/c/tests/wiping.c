// No copy of a secret is left on the stack. It reads dead stack, so it runs under no sanitiser.
#define _GNU_SOURCE
#include "api/check.h"

#include <pthread.h>
#include <stdio.h>

static _Alignas(4096) uint8_t stack[1 << 20];
static buffer secret, shared, out;
static ovalis_private_key key;
static ovalis_public_key peer;
static const ovalis_curve *curve;

static void load(void) { OK(ovalis_private_key_from_bytes(&key, curve, 0, IN(secret))); }

static void generate(void) {
    buffer entropy = secret;
    OK(ovalis_private_key_generate(&key, curve, 0, &(ovalis_random){replay, &entropy}));
}

static void store(void) { OK(ovalis_private_key_to_bytes(&key, out.data, 81, &out.len)); }

static void derive(void) { OK(ovalis_derive(&key, &peer, out.data, 81, &out.len)); }

static void derive_batch(void) {
    ovalis_derive_item items[3];
    for (size_t i = 0; i < COUNT(items); i++)
        items[i] = (ovalis_derive_item){&key, &peer, out.data + 81 * i, 81, 0, 0};
    OK(ovalis_derive_batch(items, COUNT(items)));
}

static void scalars(void) {
    static ovalis_scalar a;
    OK(ovalis_scalar_reduce(&a, curve, IN(secret)));
    OK(ovalis_scalar_mul(&a, &a, &a));
}

static void hashes(void) {
    static ovalis_hmac hmac;
    OK(ovalis_hmac_start(&hmac, ovalis_hash_sha512(), IN(secret)));
    OK(ovalis_hmac_update(&hmac, IN(shared)));
    OK(ovalis_hmac_finish(&hmac, out.data, 64, &out.len));
}

static buffer file;

static void load_der(void) { OK(ovalis_rsa_private_key_from_der(&key, sizeof key, 0, IN(file))); }

static void store_der(void) { OK(ovalis_rsa_private_key_to_der(&key, file.data, 2048, &file.len)); }

static void load_file(void) { OK(ovalis_private_key_load(&key, NULL, 0, IN(file), NULL, 0)); }

static void load_public_half(void) { OK(ovalis_public_key_load(&peer, NULL, IN(file))); }

static void store_file(void) {
    OK(ovalis_private_key_encode(&key, "der", 0, NULL, 0, file.data, 2048, &file.len));
}

static void generate_rsa(void) {
    OK(ovalis_private_key_generate_rsa(&key, 2048, 0, ovalis_random_os()));
}

static void sign(void) {
    OK(ovalis_sign(&key, ovalis_hash_default(), ovalis_signature_raw(), 0, ovalis_random_os(), NULL,
                   0, out.data, 256, &out.len));
}

static void planted(void) {
    volatile uint8_t copy[4096];
    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = secret.data[i % secret.len];
}

static void *call(void *step) {
    (*(void (**)(void))step)();
    return NULL;
}

// Whether any eight bytes of the value are there, in either order.
static bool is_on_stack(buffer value) {
    for (size_t i = 0; i + 8 <= value.len; i += 8) {
        uint64_t word[2];
        memcpy(word, value.data + i, 8);
        word[1] = __builtin_bswap64(word[0]);
        if (memmem(stack, sizeof stack, word, 8) || memmem(stack, sizeof stack, word + 1, 8))
            return true;
    }
    return false;
}

static bool leaks(void step(void)) {
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, 0, sizeof stack);
    CHECK(!pthread_attr_init(&attributes) &&
          !pthread_attr_setstack(&attributes, stack, sizeof stack));
    CHECK(!pthread_create(&thread, &attributes, call, &step) && !pthread_join(thread, NULL));
    return is_on_stack(secret) || is_on_stack(shared);
}

int main(void) {
    const ovalis_curve *curves[] = {ovalis_curve_p256(), ovalis_curve_curve25519()};
    secret = text("Thirty-two bytes that are secret");
    out = room(256);
    for (size_t i = 0; i < COUNT(curves); i++) {
        curve = curves[i];
        key = new_key(curve);
        peer = public_half(&key);
        load();
        derive();
        shared = copy(IN(out));
        CHECK(!leaks(load) && !leaks(generate) && !leaks(store) && !leaks(derive));
        CHECK(!leaks(derive_batch) && !leaks(scalars) && !leaks(hashes));
    }

    // The file ends in 1/q modulo p, which the key holds.
    file = room(2048);
    CHECK(!leaks(generate_rsa));
    store_file();
    secret = copy(file.data + file.len - 64, 64);
    CHECK(!is_on_stack(secret));
    CHECK(!leaks(load_file) && !leaks(load_public_half) && !leaks(store_file) && !leaks(sign));
    CHECK(!leaks(store_der) && !leaks(load_der));
    CHECK(leaks(planted));
    puts("wiping: passed");
}
