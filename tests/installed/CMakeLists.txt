cmake_minimum_required(VERSION 3.16)
project(game C)

find_package(dungeon 1.0 REQUIRED)
add_executable(game minimal.c)
target_link_libraries(game PRIVATE dungeon::dungeon)

add_executable(game_static minimal.c)
target_link_libraries(game_static PRIVATE dungeon::dungeon_static)

# A game that ships with the library.
set_target_properties(game PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS game)
install(IMPORTED_RUNTIME_ARTIFACTS dungeon::dungeon DESTINATION lib)
