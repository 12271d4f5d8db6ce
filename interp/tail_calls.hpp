// How one handler passes control to the next, on each compiler.
#pragma once

// Clang guarantees a tail call. GCC makes one when it optimises, and the build says when that is;
// otherwise handlers return to a loop.
#ifdef __clang__
#define JITCODE_TAIL [[clang::musttail]]
#define JITCODE_HAS_TAIL_CALLS true
#elif defined(JITCODE_SIBLING_CALLS) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define JITCODE_TAIL
#define JITCODE_HAS_TAIL_CALLS true
#else
#define JITCODE_TAIL
#define JITCODE_HAS_TAIL_CALLS false
#endif

// A handler never returns to its caller, so it need not save registers for it. Clang 19 cannot
// combine that with AddressSanitizer.
#if defined(__clang__) && defined(__x86_64__)
#if __has_attribute(preserve_none) && !__has_feature(address_sanitizer)
#define JITCODE_HANDLER __attribute__((preserve_none))
#endif
#endif
#ifndef JITCODE_HANDLER
#define JITCODE_HANDLER
#endif
