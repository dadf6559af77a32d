# Sets `result` to Rust's name for what the project's compiler builds. Only the compiler knows what flags
# such as -m32 and -mcpu do, so it compiles triple.c, as a source with this extension.
function(dungeon_find_triple result extension)
  set(triple "${DUNGEON_RUST_TARGET}")
  list(LENGTH CMAKE_OSX_ARCHITECTURES architectures)
  if(APPLE AND architectures GREATER 1)
    message(FATAL_ERROR "dungeon builds for one of CMAKE_OSX_ARCHITECTURES at a time. Join the results with lipo.")
  elseif(NOT triple)
    set(probe "${PROJECT_BINARY_DIR}/triple")
    configure_file("${PROJECT_SOURCE_DIR}/packaging/triple.c" "${probe}.${extension}" COPYONLY)
    # Firmware often names its core with add_compile_options.
    get_directory_property(options COMPILE_OPTIONS)
    string(GENEX_STRIP "${options}" options)
    list(FILTER options INCLUDE REGEX "^-(m|-target)")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(DUNGEON_KNOWS_TRIPLE "${probe}" "${probe}.${extension}" COMPILE_DEFINITIONS ${options}
      COPY_FILE "${probe}.bin" OUTPUT_VARIABLE log)
    if(DUNGEON_KNOWS_TRIPLE)
      file(STRINGS "${probe}.bin" found REGEX "triple\\[")
      string(REGEX MATCH "triple\\[([-a-z0-9_.]+)\\]" found "${found}")
      set(triple "${CMAKE_MATCH_1}")
    endif()
    if(NOT triple)
      message(FATAL_ERROR "${log}\ndungeon cannot tell Rust's name for this target. Set DUNGEON_RUST_TARGET "
        "to one of `rustc --print target-list`.")
    endif()
  endif()
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()
