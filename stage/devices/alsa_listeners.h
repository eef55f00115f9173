// Who is connected to an ALSA port of ours, which RtMidi cannot tell.
#pragma once

#include <alsa/asoundlib.h>

#include <memory>
#include <string>
#include <vector>

namespace flocksong {

class AlsaListeners {
 public:
  // Throws std::runtime_error.
  AlsaListeners();

  // The addresses that read from this process's client of that name.
  std::vector<std::string> of(std::string_view client) const;

 private:
  std::unique_ptr<snd_seq_t, int (*)(snd_seq_t*)> sequencer_{nullptr, snd_seq_close};
};

}  // namespace flocksong
