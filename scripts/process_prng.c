// Rust's library asks bcryptprimitives.dll for random bytes, and Debian 12's Wine has no such file.
// `need_wine` builds this in its place. The bytes still come from the system.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T len) {
    return len <= MAXDWORD && RtlGenRandom(bytes, (ULONG)len);
}
