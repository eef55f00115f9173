// Preloaded, it gives ALSA one USB interface. The test's asound.conf says where its "hw" devices lead.
#pragma GCC visibility push(default)
#include <alsa/asoundlib.h>
#pragma GCC visibility pop

namespace {

// There is only number 0.
int next(int* number) {
  *number = *number < 0 ? 0 : -1;
  return 0;
}

}  // namespace

int snd_card_next(int* card) { return next(card); }
int snd_ctl_open(snd_ctl_t** /*ctl*/, const char* /*name*/, int /*mode*/) { return 0; }
int snd_ctl_card_info(snd_ctl_t* /*ctl*/, snd_ctl_card_info_t* /*info*/) { return 0; }
const char* snd_ctl_card_info_get_name(const snd_ctl_card_info_t* /*obj*/) { return "Box 2x2"; }
int snd_ctl_pcm_next_device(snd_ctl_t* /*ctl*/, int* device) { return next(device); }
int snd_ctl_pcm_info(snd_ctl_t* /*ctl*/, snd_pcm_info_t* /*info*/) { return 0; }
const char* snd_pcm_info_get_id(const snd_pcm_info_t* /*obj*/) { return "USB Audio"; }
