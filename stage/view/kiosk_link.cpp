#include "stage/view/kiosk_link.h"

#include <sys/socket.h>
#include <unistd.h>

namespace flocksong {
namespace {

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

// One list of fields serves both ways. A structured binding stops compiling when a field is added and not
// listed.
template <class Wire, MaybeConst<Observation> T>
void each_field(Wire& wire, T& value) {
  auto& [time_s, space, swarm, flocks, encounters, encounter_count, saturated, hawk, rider, visitors,
         visitor_motion] = value;
  wire(time_s, space, swarm, flocks, encounters, encounter_count, saturated, hawk, rider, visitors,
       visitor_motion);
}

template <class Wire, MaybeConst<Snapshot> T>
void each_field(Wire& wire, T& value) {
  auto& [at, observation, birds, flocks] = value;
  wire(at, observation, birds, flocks);
}

template <class Wire, MaybeConst<SceneState> T>
void each_field(Wire& wire, T& value) {
  auto& [heard_s, sample_rate, settings, preset, picture, caption, tested_speaker, voices, grains, spelling,
         link] = value;
  wire(heard_s, sample_rate, settings, preset, picture, caption, tested_speaker, voices, grains, spelling,
       link);
}

template <class Wire, MaybeConst<Showing> T>
void each_field(Wire& wire, T& value) {
  auto& [scene, snapshots, scale, scenes, open, has_sound, notice] = value;
  wire(scene, snapshots, scale, scenes, open, has_sound, notice);
}

template <class T>
concept PlainData = std::is_trivially_copyable_v<T>;

template <class T>
concept PlainArray = std::ranges::contiguous_range<T> && PlainData<std::ranges::range_value_t<T>>;

class Sender {
 public:
  explicit Sender(int socket) : socket_(socket) {}

  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  void flush() const {
    for (std::string_view rest = bytes_; !rest.empty();) {
      const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) throw std::runtime_error("the other end has gone");
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (PlainData<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (PlainArray<T>) {
      put(value.size());
      bytes_.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      each_field(*this, value);
    }
  }
  void put(const std::shared_ptr<const Snapshot>& snapshot) { put(*snapshot); }

  int socket_;
  std::string bytes_;
};

class Receiver {
 public:
  explicit Receiver(int socket) : socket_(socket) {}

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

 private:
  void fill(std::span<std::byte> rest) const {
    while (!rest.empty()) {
      const ssize_t read = ::recv(socket_, rest.data(), rest.size(), 0);
      if (read == 0 || (read < 0 && errno != EINTR)) throw std::runtime_error("the other end has gone");
      rest = rest.subspan(std::max<ssize_t>(read, 0));
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (PlainData<T>) {
      fill(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (std::ranges::range<T>) {
      size_t size = 0;
      get(size);
      value.resize(size);
      if constexpr (PlainArray<T>) {
        fill(std::as_writable_bytes(std::span(value)));
      } else {
        for (auto& item : value) get(item);
      }
    } else {
      each_field(*this, value);
    }
  }
  void get(std::shared_ptr<const Snapshot>& snapshot) {
    const auto fresh = std::make_shared<Snapshot>();
    get(*fresh);
    snapshot = fresh;
  }

  int socket_;
};

template <class T>
void send_whole(int socket, const T& value) {
  Sender sender(socket);
  sender(value);
  sender.flush();
}

template <class T>
T receive_whole(int socket) {
  T value;
  Receiver receiver(socket);
  receiver(value);
  return value;
}

}  // namespace

KioskLink::~KioskLink() { ::close(socket_); }

void KioskLink::send(const Request& request) const { send_whole(socket_, request); }
KioskLink::Request KioskLink::receive_request() const { return receive_whole<Request>(socket_); }
void KioskLink::send(const Showing& showing) const { send_whole(socket_, showing); }
Showing KioskLink::receive_showing() const { return receive_whole<Showing>(socket_); }

}  // namespace flocksong
