#include "stage/devices/udp_socket.h"

#include <netdb.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "stage/base/bad_input.h"
#include "stage/base/text.h"

namespace flocksong {

UdpSocket::UdpSocket(const Endpoint& endpoint, Role role) : buffer_(65536) {
  // Most OSC programs listen on IPv4 alone, so a name means that.
  const addrinfo hints{.ai_family = endpoint.host.find(':') != std::string::npos ? AF_INET6 : AF_INET,
                       .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error =
          ::getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found)) {
    throw BadInput("host {}: {}", quote(endpoint.host), ::gai_strerror(error));
  }
  address_size_ = found->ai_addrlen;
  std::memcpy(&address_, found->ai_addr, address_size_);
  ::freeaddrinfo(found);

  socket_ = ::socket(address_.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  // Room for a burst. The system may grant less.
  const int bytes = 4 << 20;
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
  if (socket_ < 0 || (role == Role::listen &&
                      ::bind(socket_, reinterpret_cast<const sockaddr*>(&address_), address_size_) != 0)) {
    const int error = errno;
    ::close(socket_);
    throw std::system_error(error, std::generic_category(),
                            fmt::format("OSC on {}:{}", endpoint.host, endpoint.port));
  }
}

UdpSocket::~UdpSocket() { ::close(socket_); }

std::optional<std::string_view> UdpSocket::receive() {
  const ssize_t size = ::recv(socket_, buffer_.data(), buffer_.size(), 0);
  if (size < 0) return std::nullopt;
  return std::string_view(buffer_.data(), static_cast<size_t>(size));
}

void UdpSocket::send(std::string_view packet) const {
  ::sendto(socket_, packet.data(), packet.size(), 0, reinterpret_cast<const sockaddr*>(&address_),
           address_size_);
}

}  // namespace flocksong
