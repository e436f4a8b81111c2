// One build of Mbed TLS, as a shared object. The test loads an unmodified one and a hooked one.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t data[16384];
    size_t len;
} bytes;

// In DER. The authority signed the certificate, which is the key's.
typedef struct {
    bytes authority, certificate, key;
} identity;

typedef struct {
    const char *name, *key_curve;
    // IANA's number for the curve of the key exchange.
    uint16_t group;
    bool is_tls_1_3;
} setting;

typedef struct endpoint endpoint;

typedef struct {
    void (*make_identity)(identity *made, const char *curve);
    endpoint *(*open)(const setting *how, const identity *who, bool is_server, bytes *in,
                      bytes *out);
    // 0 when the handshake is over, 1 while it waits for the other side, or Mbed TLS's error.
    int (*shake)(endpoint *self);
    void (*send)(endpoint *self, const char *text);
    void (*expect)(endpoint *self, const char *text);
    void (*close)(endpoint *self);
    // What each hooked function gives on the curve with this index, or false past the last curve.
    bool (*transcript)(size_t index, bytes *out);
} side;

#define REQUIRE(condition) require((condition), #condition, __FILE__, __LINE__)
void require(bool holds, const char *what, const char *file, int line);
bool transcript(size_t index, bytes *out);
