// Every back end, the fastest first, with the builds that have it and its `InstructionSet`.
// `arch/mod.rs` makes `Backend` of this list, and the C library's build script makes the header's
// constants, with these comments.
backends! {
    /// 64-bit Arm.
    Neon, DUNGEON_BACKEND_NEON = 4, c"neon",
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little") => neon::Neon;
    /// x86 with AVX-512F.
    Avx512, DUNGEON_BACKEND_AVX512 = 3, c"avx512", target_feature = "sse2" => avx512::Avx512;
    /// x86 with AVX2.
    Avx2, DUNGEON_BACKEND_AVX2 = 2, c"avx2", target_feature = "sse2" => avx2::Avx2;
    /// No SIMD. Always available.
    Scalar, DUNGEON_BACKEND_SCALAR = 1, c"scalar", all() => scalar::Scalar;
}
