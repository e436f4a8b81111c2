#ifndef REFUSAL_H
#define REFUSAL_H

#include "image.h"

// Define this to enter your recovery mode. The default does nothing. If it returns, the core halts.
void on_refusal(image_verdict verdict);

#endif
