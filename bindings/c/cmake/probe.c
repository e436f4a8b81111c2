// CMake lists the macros that the compiler defines here. Only a header tells Linux's libcs apart.
#ifdef __linux__
#include <limits.h>
#endif
