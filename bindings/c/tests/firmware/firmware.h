// What the images share.
#include <ovalis.h>

// Whether every known answer came out. Each image defines it.
bool run(void);

// Prints a number. From startup.c.
void say(size_t number);

// Runs the step, and prints the stack that it took. From startup.c.
bool measured(bool step(void *), void *context);

// From vectors.c.
extern const uint8_t SECRET[32], PUBLIC[65], DIGEST[32], SIGNATURE[64];
extern const uint8_t OURS[32], THEIRS[65], SHARED[32];

#define OK(call) ((call) == OVALIS_OK)
#define ALL(array) (array), sizeof(array)

static inline bool same(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len) {
    return a_len == b_len && __builtin_memcmp(a, b, a_len) == 0;
}
