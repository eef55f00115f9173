#include "stage/config/device_options.h"

#include <cmath>

#include "stage/base/bad_input.h"
#include "stage/base/text.h"

namespace flocksong {

Endpoint Endpoint::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool has_host = colon != std::string_view::npos;
  const double port = parse_number(has_host ? text.substr(colon + 1) : text).value_or(0);
  std::string_view host = has_host ? text.substr(0, colon) : "127.0.0.1";
  if (host.size() > 2 && host.front() == '[' && host.back() == ']') host = host.substr(1, host.size() - 2);
  if (host.empty() || port < 1 || port > 65535 || port != std::floor(port)) {
    throw BadInput("{} is not PORT or HOST:PORT, with a port from 1 to 65535", quote(text));
  }
  return {std::string(host), static_cast<int>(port)};
}

}  // namespace flocksong
