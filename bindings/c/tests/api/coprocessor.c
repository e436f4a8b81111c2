// A driver for a model of a device with numbered slots, which computes with GMP.
#include "check.h"

#include <gmp.h>

enum { SLOTS = 256 };

typedef struct {
    mpz_t p, slots[SLOTS];
    bool is_used[SLOTS], has_failed;
    long used, products, fails_at;
} device;

static mpz_ptr at(void *context, ovalis_element element) {
    device *d = context;
    CHECK(element < SLOTS && d->is_used[element]);
    return d->slots[element];
}

static void start(void *context, const uint8_t *p, size_t len) {
    device *d = context;
    mpz_import(d->p, len, 1, 1, 0, 0, p);
    memset(d->is_used, 0, sizeof d->is_used);
    d->used = 0;
}

static ovalis_element zero(void *context) {
    device *d = context;
    ovalis_element element = 0;
    while (d->is_used[element])
        CHECK(++element < SLOTS);
    d->is_used[element] = true;
    d->used++;
    mpz_set_ui(d->slots[element], 0);
    return element;
}

static void release(void *context, ovalis_element a) {
    device *d = context;
    mpz_set_ui(at(d, a), 0);
    d->is_used[a] = false;
    d->used--;
}

static void decode(void *context, ovalis_element out, const uint8_t *a, size_t len) {
    device *d = context;
    mpz_import(at(d, out), len, 1, 1, 0, 0, a);
    CHECK(mpz_cmp(at(d, out), d->p) < 0);
}

static void encode(void *context, uint8_t *out, size_t len, ovalis_element a) {
    memset(out, 0, len);
    mpz_export(out + len - mpz_sizeinbase(at(context, a), 256), NULL, 1, 1, 0, 0, at(context, a));
}

static void compute(device *d, void operation(mpz_ptr, mpz_srcptr, mpz_srcptr), ovalis_element out,
                    ovalis_element a, ovalis_element b) {
    CHECK(out != a && out != b);
    operation(at(d, out), at(d, a), at(d, b));
    mpz_mod(at(d, out), at(d, out), d->p);
}

static void add(void *context, ovalis_element out, ovalis_element a, ovalis_element b) {
    compute(context, mpz_add, out, a, b);
}

static void sub(void *context, ovalis_element out, ovalis_element a, ovalis_element b) {
    compute(context, mpz_sub, out, a, b);
}

static void mul(void *context, ovalis_element out, ovalis_element a, ovalis_element b) {
    device *d = context;
    d->has_failed |= ++d->products == d->fails_at;
    compute(d, d->has_failed ? mpz_add : mpz_mul, out, a, b);
}

static void invert(void *context, ovalis_element out, ovalis_element a) {
    device *d = context;
    if (!mpz_invert(at(d, out), at(d, a), d->p))
        mpz_set_ui(at(d, out), 0);
}

static void copy_if(void *context, ovalis_element out, ovalis_element a, uint32_t mask) {
    CHECK(out != a && (mask == 0 || mask == UINT32_MAX));
    mpz_set(at(context, out), at(context, mask ? a : out));
}

static uint32_t is_zero(void *context, ovalis_element a) { return mpz_sgn(at(context, a)) == 0; }

static int status(void *context) { return ((device *)context)->has_failed; }

// A failure at any point gives no result, and leaves no slot in use.
static void failures(device *d, const ovalis_curve *curve, const ovalis_curve *built_in) {
    ovalis_private_key key = private_key(curve, "c0ffee"),
                       same_key = private_key(built_in, "c0ffee"), other = new_key(built_in);
    ovalis_public_key peer = public_half(&other);
    buffer expected, made;
    long kept = d->used;
    CHECK(kept <= 8);
    OUTPUT(expected, ovalis_derive, &same_key, &peer);
    d->products = 0;
    OUTPUT(made, ovalis_derive, &key, &peer);
    long total = d->products;
    CHECK(same(made, expected) && total > 1000);
    for (d->fails_at = total; d->fails_at > 0; d->fails_at -= total / 4) {
        d->products = 0;
        buffer out = copy((uint8_t[32]){0}, 32);
        GIVES(OVALIS_BACKEND, ovalis_derive(&key, &peer, IN(out), &made.len));
        CHECK(made.len == 0 && same(out, (buffer){(uint8_t[32]){0}, 32}) && d->used == kept);
        d->has_failed = false;
    }
    d->fails_at = 0;
}

void test_coprocessor(void) {
    static device d;
    mpz_init(d.p);
    for (size_t i = 0; i < SLOTS; i++)
        mpz_init(d.slots[i]);
    ovalis_coprocessor driver = {sizeof driver, &d,  start, zero,   release, decode,  encode,
                                 add,           sub, mul,   invert, copy_if, is_zero, status};
    const ovalis_curve *curve, *prepared;
    buffer storage, table;
    size_t len;
    OUTPUT(storage, ovalis_curve_over, &curve, ovalis_curve_p256(), &driver);
    OUTPUT(table, ovalis_curve_prepare, &prepared, curve, OVALIS_SMALL_TABLE);
    CHECK(table.len > 0 && strcmp(ovalis_curve_name(prepared), "secp256r1") == 0);
    check_p256(prepared);

    driver.invert = NULL;
    const ovalis_curve *others[] = {ovalis_curve_brainpool_p256r1(), ovalis_curve_secp256k1(),
                                    ovalis_curve_p224()};
    for (size_t i = 0; i < COUNT(others); i++) {
        OK(ovalis_curve_over(&curve, others[i], &driver, IN(storage), &len));
        failures(&d, curve, others[i]);
    }

    GIVES(OVALIS_UNSUPPORTED,
          ovalis_curve_over(&curve, ovalis_curve_k233(), &driver, IN(storage), &len));
    driver.mul = NULL;
    GIVES(OVALIS_NULL_POINTER,
          ovalis_curve_over(&curve, ovalis_curve_p256(), &driver, IN(storage), &len));
    mpz_clear(d.p);
    for (size_t i = 0; i < SLOTS; i++)
        mpz_clear(d.slots[i]);
}
