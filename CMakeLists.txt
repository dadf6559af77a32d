# For FetchContent and add_subdirectory. It gives dungeon::dungeon_static, and dungeon::dungeon, which
# is shared where the platform allows. Rust compiles and seals one object, and your toolchain does the
# rest. See docs/linking.md.
cmake_minimum_required(VERSION 3.16...3.31)
file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(dungeon VERSION ${version} LANGUAGES NONE)

set(DUNGEON_RUST_TARGET "" CACHE STRING "Rust's name for the target. By default the compiler is asked.")
set(DUNGEON_CARGO_FLAGS "" CACHE STRING "A list of further arguments for cargo")
set(DUNGEON_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/target" CACHE PATH "Where cargo builds")
foreach(program cargo rustc)
  string(TOUPPER "DUNGEON_${program}" variable)
  find_program(${variable} ${program} NO_CMAKE_FIND_ROOT_PATH
    PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
  if(NOT ${variable})
    message(FATAL_ERROR "dungeon needs ${program}. Install Rust, set ${variable}, or use a prebuilt kit.")
  endif()
endforeach()

# A C++ project's toolchain file may name no C compiler.
if(CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_COMPILER_LOADED)
  set(language CXX)
  set(extension cpp)
else()
  enable_language(C)
  set(language C)
  set(extension c)
endif()
include(packaging/triple.cmake)
dungeon_find_triple(triple ${extension})
message(STATUS "dungeon ${version} is built for ${triple}")

set(pack "${PROJECT_BINARY_DIR}/dungeon-pack")
if(CMAKE_HOST_WIN32)
  string(APPEND pack .exe)
endif()
set(object "${PROJECT_BINARY_DIR}/dungeon.o")
if(WIN32)
  string(APPEND object bj)
endif()
set(exports "${PROJECT_BINARY_DIR}/dungeon.def")
file(GLOB pack_sources crates/pack/src/*.rs)
set(run "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS "CARGO_TARGET_DIR=${DUNGEON_CARGO_TARGET_DIR}")
add_custom_command(OUTPUT "${pack}"
  COMMAND ${run} "${DUNGEON_RUSTC}" --edition 2024 crates/pack/src/main.rs -o "${pack}"
  DEPENDS ${pack_sources}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
# It always runs, as cargo knows best what has changed.
add_custom_target(dungeon_object
  COMMAND ${run} "${pack}" object ${triple} "${PROJECT_BINARY_DIR}" --cargo "${DUNGEON_CARGO}" --rustc "${DUNGEON_RUSTC}"
    --cargo-flags ${DUNGEON_CARGO_FLAGS} --ld "${CMAKE_LINKER}" --objcopy "${CMAKE_OBJCOPY}"
  DEPENDS "${pack}"
  BYPRODUCTS "${object}" "${exports}"
  COMMENT "Building and sealing dungeon"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
set_source_files_properties("${object}" PROPERTIES EXTERNAL_OBJECT TRUE GENERATED TRUE)

# A source brings the project's choice of C runtime to MSVC's linker, and Xcode links nothing without one.
set(stub "${PROJECT_BINARY_DIR}/stub.${extension}")
file(GENERATE OUTPUT "${stub}" CONTENT "typedef int dungeon_stub;\n")

function(dungeon_library name kind)
  add_library(${name} ${kind} "${object}" "${stub}")
  add_library(dungeon::${name} ALIAS ${name})
  add_dependencies(${name} dungeon_object)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME dungeon INTERPROCEDURAL_OPTIMIZATION FALSE)
  if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL TRUE)
  endif()
endfunction()

set(THREAD_LIBS "")
if(UNIX AND NOT APPLE AND NOT triple MATCHES "^wasm")
  set(THREAD_LIBS -pthread)
endif()
dungeon_library(dungeon_static STATIC)
target_link_libraries(dungeon_static INTERFACE ${THREAD_LIBS})

get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared AND NOT triple MATCHES "^wasm")
  dungeon_library(dungeon SHARED)
  target_link_libraries(dungeon PRIVATE ${THREAD_LIBS})
  set_target_properties(dungeon PROPERTIES VERSION ${version} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(WIN32)
    target_sources(dungeon PRIVATE "${exports}")
    set_target_properties(dungeon PROPERTIES PREFIX "")
  endif()
  if(triple MATCHES "-msvc$")
    set_target_properties(dungeon PROPERTIES IMPORT_SUFFIX .dll.lib)
  endif()
else()
  add_library(dungeon::dungeon ALIAS dungeon_static)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(packaging/install.cmake)
endif()
