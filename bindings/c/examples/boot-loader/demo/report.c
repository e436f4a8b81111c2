// Says why an image was refused, and ends the emulation.
#include "refusal.h"
#include "semihosting.h"
#include "verdict_name.h"

void on_refusal(image_verdict verdict) {
    semihosting_print("refused: ");
    semihosting_print(verdict_name(verdict));
    semihosting_print("\n");
    semihosting_exit(false);
}
