// One end of a TLS connection, in any build of Mbed TLS.
#include "harness.h"

// In DER. The authority signed the certificate, which is the key's.
typedef struct {
    bytes authority, certificate, key;
} identity;

typedef struct {
    const char *name;
    // PSA's number for the family of the certificates' keys, and their size.
    uint8_t key_family;
    size_t key_bits;
    // IANA's number for the curve of the key exchange.
    uint16_t group;
    bool is_tls_1_3;
} setting;

typedef struct endpoint endpoint;

typedef struct {
    void (*make_identity)(identity *made, const setting *how);
    endpoint *(*open)(const setting *how, const identity *who, bool is_server, bytes *in,
                      bytes *out);
    // 0 when the handshake is over, 1 while it waits for the other side, or Mbed TLS's error.
    int (*shake)(endpoint *self);
    void (*send)(endpoint *self, const char *text);
    void (*expect)(endpoint *self, const char *text);
    void (*close)(endpoint *self);
} side;
