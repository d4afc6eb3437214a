/* Rust's standard library draws its random numbers from a DLL that Wine 8 lacks. This stands in for it in tests. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
