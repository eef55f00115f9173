#include "stage/config/device_options.h"

#include <netdb.h>

#include <cmath>
#include <cstring>

#include "stage/base/bad_input.h"
#include "stage/base/text.h"

namespace flocksong {

Endpoint Endpoint::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const bool has_host = colon != std::string_view::npos;
  const double port = parse_number(has_host ? text.substr(colon + 1) : text).value_or(0);
  std::string_view host = has_host ? text.substr(0, colon) : "127.0.0.1";
  if (host.size() > 2 && host.front() == '[' && host.back() == ']') host = host.substr(1, host.size() - 2);
  if (host.empty() || host.find('/') != std::string_view::npos || port < 1 || port > 65535 ||
      port != std::floor(port)) {
    throw BadInput("{} is not PORT or HOST:PORT, with a port from 1 to 65535", quote(text));
  }
  return {std::string(host), static_cast<int>(port)};
}

Address Endpoint::resolved() const {
  // Most OSC programs and phones are on IPv4 alone, so a name means that.
  const addrinfo hints{.ai_family = host.find(':') != std::string::npos ? AF_INET6 : AF_INET,
                       .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw BadInput("host {}: {}", quote(host), ::gai_strerror(error));
  }
  Address address{.size = found->ai_addrlen};
  std::memcpy(&address.storage, found->ai_addr, address.size);
  ::freeaddrinfo(found);
  return address;
}

}  // namespace flocksong
