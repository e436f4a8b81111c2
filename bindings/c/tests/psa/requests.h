// For making requests, and checking their answers.
#include "perform.h"

#define SHA_256 PSA_ALG_SHA_256

performer *load_performer(const char *path, const char *symbol);

// The output, which must come with this status.
#define GIVES(status, build, r) gives((status), (build), &(r), __FILE__, __LINE__)
#define OK(build, r) GIVES(PSA_SUCCESS, build, r)
blob gives(psa_status_t status, performer *build, const request *r, const char *file, int line);

// The same request as another operation, or on the public key.
request as(operation what, request r);
request on_public_key(performer *build, request r);

blob hex(const char *digits);
blob filled(uint8_t byte, size_t len);
// Bytes from the generator.
blob noise(size_t len);
bool same(blob a, blob b);

// Says which request a check failed on, and ends the program.
void fail_on(const request *r, const char *file, int line);
