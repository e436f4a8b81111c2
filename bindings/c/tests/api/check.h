// Checks, and buffers of exactly their size, so that a sanitiser sees any step outside one.
#include <ovalis.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define GIVES(expected, call) check_status((expected), (call), #call, __FILE__, __LINE__)
#define OK(call) GIVES(OVALIS_OK, call)

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

#define IN(buffer) (buffer).data, (buffer).len

// Calls `function(arguments..., out, out_size, out_len)` as a careful user does: to ask for the
// size, with one byte too few, and with that size.
#define OUTPUT(result, function, ...)                                                              \
    do {                                                                                           \
        size_t size_ = 0, again_ = 0;                                                              \
        GIVES(OVALIS_BUFFER_TOO_SMALL, function(__VA_ARGS__, NULL, 0, &size_));                    \
        GIVES(OVALIS_BUFFER_TOO_SMALL,                                                             \
              function(__VA_ARGS__, room(size_ - 1).data, size_ - 1, &again_));                    \
        CHECK(again_ == size_);                                                                    \
        GIVES(OVALIS_NULL_POINTER, function(__VA_ARGS__, NULL, size_, &again_));                   \
        GIVES(OVALIS_NULL_POINTER, function(__VA_ARGS__, room(size_).data, size_, NULL));          \
        buffer out_ = room(size_);                                                                 \
        OK(function(__VA_ARGS__, out_.data, size_, &out_.len));                                    \
        CHECK(out_.len <= size_);                                                                  \
        (result) = out_;                                                                           \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof *(array))

void check(bool holds, const char *what, const char *file, int line);
void check_status(ovalis_status expected, ovalis_status given, const char *what, const char *file,
                  int line);

// These live until `free_buffers`, and start at an odd address.
buffer room(size_t len);
buffer copy(const void *data, size_t len);
buffer hex(const char *digits);
buffer text(const char *characters);
void free_buffers(void);

bool same(buffer a, buffer b);
ovalis_bytes view(buffer bytes);
// A source of randomness that gives the buffer at `context` once, and then fails.
int replay(void *context, uint8_t *out, size_t len);

const ovalis_curve *curve_named(const char *name);
ovalis_private_key private_key(const ovalis_curve *curve, const char *digits);
ovalis_private_key new_key(const ovalis_curve *curve);
ovalis_public_key public_key(const ovalis_curve *curve, const char *digits);
ovalis_public_key public_half(const ovalis_private_key *key);
// RFC 6979's P-256 key must give its public key and signature on this form of the curve.
void check_p256(const ovalis_curve *curve);

// From rsa.c, in hex: a private key, and its PKCS #1 v1.5 signature on "sample".
extern const char RSA_KEY[], RSA_SIGNATURE[];

void test_agreement(void);
void test_batches(void);
void test_coprocessor(void);
void test_curves(void);
void test_defaults(void);
void test_drbg(void);
void test_encryption(void);
void test_files(void);
void test_hardened(void);
void test_hashes(void);
void test_misuse(void);
void test_modular(void);
void test_pairings(void);
void test_points(void);
void test_rsa(void);
void test_scalars(void);
void test_signing(void);
void test_threads(void);
