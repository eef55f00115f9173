// Wakes a thread that waits with a time limit. Ringing is safe from a real-time thread.
#pragma once

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>

namespace flocksong {

class Doorbell {
 public:
  Doorbell() = default;
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;
  ~Doorbell() { ::close(bell_); }

  void ring() const { ::eventfd_write(bell_, 1); }

  // It also returns once `socket` can be read.
  void wait(int milliseconds, int socket = -1) const {
    std::array<pollfd, 2> watched{{{bell_, POLLIN, 0}, {socket, POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), milliseconds);
    eventfd_t rings = 0;
    if (watched[0].revents != 0) ::eventfd_read(bell_, &rings);
  }

 private:
  int bell_ = ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
};

}  // namespace flocksong
