// Each build of Mbed TLS is a shared object, so that a test can load several. The test gives them
// these.
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t data[16384];
    size_t len;
} bytes;

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define REQUIRE(condition) require((condition), #condition, __FILE__, __LINE__)

void require(bool holds, const char *what, const char *file, int line);

// The address of a build's symbol.
void *load(const char *path, const char *symbol);

// A predictable generator, which in the tests is also PSA's. After a restart it gives the same
// bytes again, and fails once it has been called `limit` times.
#define UNLIMITED SIZE_MAX
enum { GENERATOR_FAILED = -0x3c };
extern size_t draws;
void restart_generator(size_t limit);
int test_random(void *unused, unsigned char *out, size_t len);

#endif
