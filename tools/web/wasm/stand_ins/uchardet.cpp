// uchardet, by the host's detector.
#include <uchardet.h>

#include <string>

#include "tools/web/wasm/host.h"

struct uchardet {
  std::string sample;
  std::string encoding;
};

uchardet_t uchardet_new() {
  return new uchardet;
}

void uchardet_delete(uchardet_t ud) {
  delete ud;
}

int uchardet_handle_data(uchardet_t ud, const char* data, size_t len) {
  ud->sample.append(data, len);
  return 0;
}

void uchardet_data_end(uchardet_t ud) {
  host_detect_encoding(ud->sample.data(), ud->sample.size());
  ud->encoding = truehit::web::take_from_host();
}

const char* uchardet_get_charset(uchardet_t ud) {
  return ud->encoding.c_str();
}
