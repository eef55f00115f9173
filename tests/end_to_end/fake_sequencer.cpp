// Stands in for the kernel's ALSA sequencer, which a test cannot have, when preloaded. The real ALSA library
// and RtMidi run on top of it.
//
// Client 20 is busy. Clients 24 and 28 are two of one model, and each sends its own number as CC 74 when it
// is connected. Our ports have a listener while the file "listening" exists, and what we send lands in
// "sent".
#include <fcntl.h>
#include <linux/ioctl.h>
#include <sound/asequencer.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <fstream>
#include <map>
#include <mutex>
#include <string>

namespace {

struct Sequencer {
  std::recursive_mutex mutex;
  std::map<int, std::string> names{{20, "Busy"}, {24, "Box"}, {28, "Box"}};
  std::map<int, std::pair<int, int>> ours;  // By descriptor: its client, and the other end.
  int next_client = 128;
};

// Never destroyed, since files are closed until the very end.
Sequencer& sequencer() {
  static auto* const only = new Sequencer;
  return *only;
}

int refuse(int error) {
  errno = error;
  return -1;
}

void keep_what_was_sent() {
  for (const auto& [descriptor, client] : sequencer().ours) {
    for (snd_seq_event event{}; ::recv(client.second, &event, sizeof event, MSG_DONTWAIT) > 0;) {
      if (event.type != SNDRV_SEQ_EVENT_CONTROLLER) continue;
      const snd_seq_ev_ctrl& control = event.data.control;
      std::ofstream("sent", std::ios::app)
          << control.channel + 1 << ' ' << control.param << ' ' << control.value << '\n';
    }
  }
}

int next_client(snd_seq_client_info& info) {
  const auto next = sequencer().names.upper_bound(info.client);
  if (next == sequencer().names.end()) return refuse(ENOENT);
  info = {.client = next->first, .pid = next->first >= 128 ? ::getpid() : -1};
  next->second.copy(info.name, sizeof info.name - 1);
  return 0;
}

int next_port(snd_seq_port_info& info) {
  if (info.addr.port != 255 || info.addr.client >= 128) return refuse(ENOENT);
  info = {.addr = {info.addr.client, 0},
          .name = "MIDI 1",
          .capability = SNDRV_SEQ_PORT_CAP_READ | SNDRV_SEQ_PORT_CAP_SUBS_READ,
          .type = SNDRV_SEQ_PORT_TYPE_MIDI_GENERIC};
  return 0;
}

int subscribe(const snd_seq_port_subscribe& link, int other_end) {
  if (link.sender.client == 20) return refuse(EBUSY);
  snd_seq_event event{.type = SNDRV_SEQ_EVENT_CONTROLLER};
  event.data.control = {.param = 74, .value = link.sender.client};
  return ::send(other_end, &event, sizeof event, 0) > 0 ? 0 : -1;
}

int obey(int client, int other_end, unsigned long request, void* data) {
  auto& info = *static_cast<snd_seq_client_info*>(data);
  switch (request) {
    case SNDRV_SEQ_IOCTL_PVERSION: *static_cast<int*>(data) = SNDRV_SEQ_VERSION; return 0;
    case SNDRV_SEQ_IOCTL_CLIENT_ID: *static_cast<int*>(data) = client; return 0;
    case SNDRV_SEQ_IOCTL_SET_CLIENT_INFO: sequencer().names[client] = info.name; return 0;
    case SNDRV_SEQ_IOCTL_GET_CLIENT_INFO:
      sequencer().names[info.client].copy(info.name, sizeof info.name - 1);
      return 0;
    case SNDRV_SEQ_IOCTL_QUERY_NEXT_CLIENT: keep_what_was_sent(); return next_client(info);
    case SNDRV_SEQ_IOCTL_QUERY_NEXT_PORT: return next_port(*static_cast<snd_seq_port_info*>(data));
    case SNDRV_SEQ_IOCTL_SUBSCRIBE_PORT:
      return subscribe(*static_cast<snd_seq_port_subscribe*>(data), other_end);
    case SNDRV_SEQ_IOCTL_QUERY_SUBS:
      return static_cast<snd_seq_query_subs*>(data)->index == 0 && ::access("listening", F_OK) == 0
                 ? 0
                 : refuse(ENOENT);
    default: return 0;
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// What ALSA calls, being built with _FORTIFY_SOURCE.
int __open_2(const char* path, int flags) {
  if (path != std::string_view("/dev/snd/seq")) return ::open(path, flags, 0);
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends.data()) != 0) return -1;
  const std::scoped_lock lock(sequencer().mutex);
  sequencer().ours[ends[0]] = {128 + sequencer().next_client++ % 128, ends[1]};
  return ends[0];
}
int __open64_2(const char* path, int flags) { return __open_2(path, flags); }

int close(int descriptor) {
  const std::scoped_lock lock(sequencer().mutex);
  if (const auto client = sequencer().ours.extract(descriptor)) {
    sequencer().names.erase(client.mapped().first);
    ::syscall(SYS_close, client.mapped().second);
  }
  return static_cast<int>(::syscall(SYS_close, descriptor));
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* data = va_arg(arguments, void*);
  va_end(arguments);
  const std::scoped_lock lock(sequencer().mutex);
  const auto found = sequencer().ours.find(descriptor);
  if (found == sequencer().ours.end())
    return static_cast<int>(::syscall(SYS_ioctl, descriptor, request, data));
  return obey(found->second.first, found->second.second, request, data);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
