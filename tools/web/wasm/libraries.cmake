# The engine's libraries under Emscripten. TRUEHIT_HEADERS has their headers. What they would link
# is in stand_ins/.
foreach(library IN ITEMS Boost::headers TBB::tbb hwy::hwy nlohmann_json::nlohmann_json fmt::fmt
                         Iconv::Iconv ZLIB::ZLIB truehit::uchardet truehit::utf8proc)
  add_library(${library} INTERFACE IMPORTED)
endforeach()
include_directories(SYSTEM ${TRUEHIT_HEADERS} ${TRUEHIT_HEADERS}/uchardet)
add_compile_options(-msimd128 -fwasm-exceptions)
add_link_options(-fwasm-exceptions)
