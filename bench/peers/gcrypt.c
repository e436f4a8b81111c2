/* Libgcrypt, on the Weierstrass curves. Its interface is S-expressions. */
#include <gcrypt.h>
#include <stdlib.h>
#include <string.h>

#include "peer.h"

struct state {
    const struct setup *setup;
    gcry_sexp_t secret;
};

static void *open_peer(const struct setup *setup) {
    gcry_ctx_t known;
    if (setup->algorithm != ALGORITHM_EC || !gcry_check_version(NULL)) return NULL;
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    if (gcry_mpi_ec_new(&known, NULL, setup->name)) return NULL;
    gcry_ctx_release(known);

    struct state *s = calloc(1, sizeof *s);
    struct bytes d = setup->secret_key, q = setup->public_key;
    s->setup = setup;
    const char *format = "(private-key (ecc (curve %s) (q %b) (d %b)))";
    return gcry_sexp_build(&s->secret, NULL, format, setup->name, (int)q.len, q.data, (int)d.len, d.data) ? NULL : s;
}

static gcry_sexp_t hashed(const struct state *s, struct bytes message) {
    int len = s->setup->hash_len, type = len == 32 ? GCRY_MD_SHA256 : len == 48 ? GCRY_MD_SHA384 : GCRY_MD_SHA512;
    uint8_t digest[64];
    gcry_sexp_t data = NULL;
    gcry_md_hash_buffer(type, digest, message.data, message.len);
    gcry_sexp_build(&data, NULL, "(data (flags raw) (hash %s %b))", gcry_md_algo_name(type), len, digest);
    return data;
}

/* Writes the number called `name`, without its first `skip` bytes, in exactly `len` bytes. */
static void extract(gcry_sexp_t list, const char *name, size_t skip, uint8_t *out, size_t len) {
    size_t size;
    gcry_sexp_t token = gcry_sexp_find_token(list, name, 0);
    const char *bytes = gcry_sexp_nth_data(token, 1, &size);
    size_t kept = size < len ? size : len;
    memset(out, 0, len);
    memcpy(out + len - kept, bytes + (skip ? skip : size - kept), kept);
    gcry_sexp_release(token);
}

static size_t sign(void *state, struct bytes message, uint8_t *out) {
    struct state *s = state;
    size_t half = s->setup->secret_key.len;
    gcry_sexp_t data = hashed(s, message), pair;
    if (gcry_pk_sign(&pair, data, s->secret)) return 0;
    extract(pair, "r", 0, out, half);
    extract(pair, "s", 0, out + half, half);
    gcry_sexp_release(pair);
    gcry_sexp_release(data);
    return 2 * half;
}

static int verify(void *state, struct bytes key, struct bytes message, struct bytes signature) {
    struct state *s = state;
    int half = signature.len / 2;
    gcry_sexp_t data = hashed(s, message), public = NULL, pair = NULL;
    gcry_sexp_build(&public, NULL, "(public-key (ecc (curve %s) (q %b)))", s->setup->name, (int)key.len, key.data);
    gcry_sexp_build(&pair, NULL, "(sig-val (ecdsa (r %b) (s %b)))", half, signature.data, half, signature.data + half);
    int valid = !gcry_pk_verify(pair, data, public);
    gcry_sexp_release(pair);
    gcry_sexp_release(public);
    gcry_sexp_release(data);
    return valid;
}

static size_t derive(void *state, struct bytes key, uint8_t *out) {
    struct state *s = state;
    gcry_sexp_t other = NULL, shared;
    gcry_sexp_build(&other, NULL, "(enc-val (ecdh (e %b)))", (int)key.len, key.data);
    if (gcry_pk_decrypt(&shared, other, s->secret)) return 0;
    extract(shared, "value", 1, out, key.len / 2);
    gcry_sexp_release(shared);
    gcry_sexp_release(other);
    return key.len / 2;
}

const struct peer peer = {open_peer, sign, verify, NULL, derive};
