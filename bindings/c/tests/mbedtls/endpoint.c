// A TLS client or server over two buffers. Each side checks the other's certificate.
#include "endpoint.h"

#include <mbedtls/ssl.h>
#include <mbedtls/x509_crt.h>
#include <psa/crypto.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call) REQUIRE((call) == 0)

struct endpoint {
    mbedtls_ssl_context tls;
    mbedtls_ssl_config config;
    mbedtls_x509_crt authority, certificate;
    mbedtls_pk_context key;
    uint16_t groups[2];
    bytes *in, *out;
};

// Version 4 always draws on PSA's generator, and its calls take none.
#if MBEDTLS_VERSION_MAJOR < 4
static int fill(void *unused, unsigned char *out, size_t len) {
    (void)unused;
    return psa_generate_random(out, len);
}
#define WITH_RANDOM(call, ...) call(__VA_ARGS__, fill, NULL)
#else
#define WITH_RANDOM(call, ...) call(__VA_ARGS__)
#endif

// Mbed TLS writes DER at the end of a buffer.
static void keep(bytes *der, int len) {
    REQUIRE(len > 0);
    der->len = (size_t)len;
    memmove(der->data, der->data + sizeof der->data - len, der->len);
}

static void certify(bytes *der, const char *name, mbedtls_pk_context *key,
                    mbedtls_pk_context *issuer) {
    mbedtls_x509write_cert writer;
    mbedtls_x509write_crt_init(&writer);
    mbedtls_x509write_crt_set_md_alg(&writer, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&writer, key);
    mbedtls_x509write_crt_set_issuer_key(&writer, issuer);
    TRY(mbedtls_x509write_crt_set_serial_raw(&writer, (unsigned char[]){1 + (key == issuer)}, 1));
    TRY(mbedtls_x509write_crt_set_subject_name(&writer, name));
    TRY(mbedtls_x509write_crt_set_issuer_name(&writer, "CN=authority"));
    TRY(mbedtls_x509write_crt_set_validity(&writer, "20200101000000", "99991231235959"));
    TRY(mbedtls_x509write_crt_set_basic_constraints(&writer, key == issuer, -1));
    keep(der, WITH_RANDOM(mbedtls_x509write_crt_der, &writer, der->data, sizeof der->data));
    mbedtls_x509write_crt_free(&writer);
}

static void make_identity(identity *made, const setting *how) {
    mbedtls_pk_context keys[2];
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_KEY_PAIR(how->key_family));
    psa_set_key_bits(&attributes, how->key_bits);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_SIGN_HASH);
    psa_set_key_algorithm(&attributes, PSA_ALG_ECDSA(PSA_ALG_ANY_HASH));
    TRY(psa_crypto_init());
    for (int i = 0; i < 2; i++) {
        mbedtls_svc_key_id_t id;
        mbedtls_pk_init(&keys[i]);
        TRY(psa_generate_key(&attributes, &id));
        TRY(mbedtls_pk_copy_from_psa(id, &keys[i]));
        TRY(psa_destroy_key(id));
    }
    certify(&made->authority, "CN=authority", &keys[0], &keys[0]);
    certify(&made->certificate, "CN=device", &keys[1], &keys[0]);
    keep(&made->key, mbedtls_pk_write_key_der(&keys[1], made->key.data, sizeof made->key.data));
    mbedtls_pk_free(&keys[0]);
    mbedtls_pk_free(&keys[1]);
}

static int push(void *context, const unsigned char *data, size_t len) {
    bytes *out = ((endpoint *)context)->out;
    REQUIRE(len <= sizeof out->data - out->len);
    memcpy(out->data + out->len, data, len);
    out->len += len;
    return (int)len;
}

static int pull(void *context, unsigned char *data, size_t len) {
    bytes *in = ((endpoint *)context)->in;
    len = len < in->len ? len : in->len;
    memcpy(data, in->data, len);
    in->len -= len;
    memmove(in->data, in->data + len, in->len);
    return len ? (int)len : MBEDTLS_ERR_SSL_WANT_READ;
}

static endpoint *open_endpoint(const setting *how, const identity *who, bool is_server, bytes *in,
                               bytes *out) {
    endpoint *self = calloc(1, sizeof *self);
    REQUIRE(self && psa_crypto_init() == PSA_SUCCESS);
    mbedtls_ssl_config *config = &self->config;
    mbedtls_ssl_protocol_version version =
        how->is_tls_1_3 ? MBEDTLS_SSL_VERSION_TLS1_3 : MBEDTLS_SSL_VERSION_TLS1_2;
    self->in = in;
    self->out = out;
    self->groups[0] = how->group;
    mbedtls_ssl_init(&self->tls);
    mbedtls_ssl_config_init(config);
    mbedtls_x509_crt_init(&self->authority);
    mbedtls_x509_crt_init(&self->certificate);
    mbedtls_pk_init(&self->key);
    TRY(mbedtls_x509_crt_parse_der(&self->authority, who->authority.data, who->authority.len));
    TRY(mbedtls_x509_crt_parse_der(&self->certificate, who->certificate.data,
                                   who->certificate.len));
    TRY(WITH_RANDOM(mbedtls_pk_parse_key, &self->key, who->key.data, who->key.len, NULL, 0));

    TRY(mbedtls_ssl_config_defaults(config,
                                    is_server ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
                                    MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT));
#if MBEDTLS_VERSION_MAJOR < 4
    mbedtls_ssl_conf_rng(config, fill, NULL);
#endif
    mbedtls_ssl_conf_min_tls_version(config, version);
    mbedtls_ssl_conf_max_tls_version(config, version);
    mbedtls_ssl_conf_groups(config, self->groups);
    mbedtls_ssl_conf_authmode(config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(config, &self->authority, NULL);
    TRY(mbedtls_ssl_conf_own_cert(config, &self->certificate, &self->key));
    TRY(mbedtls_ssl_setup(&self->tls, config));
    TRY(is_server ? 0 : mbedtls_ssl_set_hostname(&self->tls, "device"));
    mbedtls_ssl_set_bio(&self->tls, self, push, pull, NULL);
    return self;
}

static int shake(endpoint *self) {
    int ret = mbedtls_ssl_handshake(&self->tls);
    return ret == MBEDTLS_ERR_SSL_WANT_READ ? 1 : ret;
}

static void send_text(endpoint *self, const char *text) {
    REQUIRE(mbedtls_ssl_write(&self->tls, (const uint8_t *)text, strlen(text)) > 0);
}

static void expect(endpoint *self, const char *text) {
    char got[64] = "";
    REQUIRE(mbedtls_ssl_read(&self->tls, (uint8_t *)got, sizeof got - 1) > 0 && !strcmp(got, text));
    REQUIRE(mbedtls_ssl_get_peer_cert(&self->tls) && !mbedtls_ssl_get_verify_result(&self->tls));
}

static void close_endpoint(endpoint *self) {
    mbedtls_ssl_free(&self->tls);
    mbedtls_ssl_config_free(&self->config);
    mbedtls_x509_crt_free(&self->authority);
    mbedtls_x509_crt_free(&self->certificate);
    mbedtls_pk_free(&self->key);
    free(self);
}

const side SIDE = {make_identity, open_endpoint, shake, send_text, expect, close_endpoint};
