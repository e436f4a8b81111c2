// The driver against Mbed TLS's own code, each inside a PSA core.
#include "requests.h"

extern performer *unmodified, *driver;

// Both builds must give this status and, from the same random bytes, the same output.
#define BOTH(status, ...) both((status), (request[]){__VA_ARGS__}, __FILE__, __LINE__)
#define SAME(...) BOTH(PSA_SUCCESS, __VA_ARGS__)
blob both(psa_status_t status, const request *r, const char *file, int line);

// The request must fail whichever of its draws from the generator does. Gives their number.
size_t needs_generator(request r);

// Gives the number of draws that its blinding took.
size_t compare_ecc(void);
void compare_rsa(size_t bits);
// What the driver leaves to the core. A core without built-in code must refuse it.
void compare_fallbacks(bool has_built_in);
