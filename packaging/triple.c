/* Spells Rust's name for the compiler's target, for triple.cmake. */

#if defined(__AARCH64EB__) || defined(__ARMEB__) || defined(_M_ARM64EC) || \
    (defined(__ILP32__) && (defined(__x86_64__) || defined(__aarch64__)))
#error "an unusual ABI"
#elif defined(__x86_64__) || defined(_M_X64)
#define ARCH "x86_64"
#elif defined(__i386__) || defined(_M_IX86)
#define ARCH "i686"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ARCH "aarch64"
#elif defined(__wasm32__)
#define ARCH "wasm32"
#elif defined(__ARM_ARCH_6M__)
#define ARCH "thumbv6m"
#elif defined(__ARM_ARCH_7M__)
#define ARCH "thumbv7m"
#elif defined(__ARM_ARCH_7EM__)
#define ARCH "thumbv7em"
#elif defined(__ARM_ARCH_8M_BASE__)
#define ARCH "thumbv8m.base"
#elif defined(__ARM_ARCH_8M_MAIN__) || defined(__ARM_ARCH_8_1M_MAIN__)
#define ARCH "thumbv8m.main"
#elif defined(__ARM_ARCH_7A__) && defined(__linux__)
#define ARCH "armv7"
#elif !defined(__riscv) || defined(__riscv_32e) || !defined(__riscv_compressed) || \
    !defined(__riscv_mul)
#error "an unknown CPU"
#elif __riscv_xlen == 64 && defined(__riscv_float_abi_double)
#define ARCH "riscv64gc"
#elif __riscv_xlen == 32 && defined(__riscv_float_abi_single)
#define ARCH "riscv32imafc"
#elif __riscv_xlen == 32 && defined(__riscv_float_abi_soft) && defined(__riscv_atomic)
#define ARCH "riscv32imac"
#elif __riscv_xlen == 32 && defined(__riscv_float_abi_soft)
#define ARCH "riscv32imc"
#else
#error "an unknown CPU"
#endif

#if defined(__ARM_PCS_VFP)
#define ABI "eabihf"
#elif defined(__arm__)
#define ABI "eabi"
#else
#define ABI ""
#endif

#if defined(__EMSCRIPTEN__)
#define SYSTEM "unknown-emscripten"
#elif defined(__wasi__)
#define SYSTEM "wasip1"
#elif defined(__wasm__)
#define SYSTEM "unknown-unknown"
#elif defined(_MSC_VER)
#define SYSTEM "pc-windows-msvc"
#elif defined(__MINGW32__) && defined(__aarch64__)
#define SYSTEM "pc-windows-gnullvm"
#elif defined(__MINGW32__)
#define SYSTEM "pc-windows-gnu"
#elif defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__)
#define SYSTEM "apple-darwin"
#elif defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) && defined(__aarch64__) && \
    defined(__APPLE_EMBEDDED_SIMULATOR__)
#define SYSTEM "apple-ios-sim"
#elif defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__)
#define SYSTEM "apple-ios"
#elif defined(__ANDROID__)
#define SYSTEM "linux-android" ABI
#elif defined(__linux__)
#include <features.h>
#if defined(__GLIBC__)
#define SYSTEM "unknown-linux-gnu" ABI
#else
#define SYSTEM "unknown-linux-musl" ABI
#endif
#elif defined(__FreeBSD__)
#define SYSTEM "unknown-freebsd"
#elif defined(__arm__)
#define SYSTEM "none-" ABI
#elif defined(__riscv)
#define SYSTEM "unknown-none-elf"
#else
#error "an unknown system"
#endif

extern const char dungeon_triple[];
const char dungeon_triple[] = "triple[" ARCH "-" SYSTEM "]";
