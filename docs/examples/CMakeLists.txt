# A project of its own that uses truehit. It finds an installed copy, or fetches one if it is given
# -DTRUEHIT_GIT=ADDRESS -DTRUEHIT_COMMIT=COMMIT.
cmake_minimum_required(VERSION 3.22)
project(two_rolls LANGUAGES CXX)

if(TRUEHIT_GIT)
  include(FetchContent)
  FetchContent_Declare(truehit GIT_REPOSITORY ${TRUEHIT_GIT} GIT_TAG ${TRUEHIT_COMMIT})
  FetchContent_MakeAvailable(truehit)
else()
  find_package(truehit 0.1 REQUIRED)
endif()

add_executable(two_rolls two_rolls.cpp)
target_link_libraries(two_rolls PRIVATE truehit::engine)
