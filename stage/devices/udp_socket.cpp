#include "stage/devices/udp_socket.h"

#include <unistd.h>

#include <system_error>

#include "stage/base/bad_input.h"

namespace flocksong {

UdpSocket::UdpSocket(const Endpoint& endpoint, Role role) : address_(endpoint.resolved()), buffer_(65536) {
  socket_ = ::socket(address_.storage.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  // Room for a burst. The system may grant less.
  const int bytes = 4 << 20;
  ::setsockopt(socket_, SOL_SOCKET, role == Role::listen ? SO_RCVBUF : SO_SNDBUF, &bytes, sizeof bytes);
  if (socket_ < 0 || (role == Role::listen && ::bind(socket_, address_.plain(), address_.size) != 0)) {
    const int error = errno;
    ::close(socket_);
    throw std::system_error(error, std::generic_category(),
                            fmt::format("OSC on {}:{}", endpoint.host, endpoint.port));
  }
}

UdpSocket::~UdpSocket() { ::close(socket_); }

std::optional<UdpSocket::Packet> UdpSocket::receive() {
  sockaddr_storage sender{};
  socklen_t sender_size = sizeof sender;
  const ssize_t size = ::recvfrom(socket_, buffer_.data(), buffer_.size(), 0,
                                  reinterpret_cast<sockaddr*>(&sender), &sender_size);
  if (size < 0) return std::nullopt;
  return Packet{{buffer_.data(), static_cast<size_t>(size)}, IpAddress::of(sender)};
}

void UdpSocket::send(std::string_view packet) const {
  ::sendto(socket_, packet.data(), packet.size(), 0, address_.plain(), address_.size);
}

}  // namespace flocksong
