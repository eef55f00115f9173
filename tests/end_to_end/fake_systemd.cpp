// Stands in for the user's systemd on a private bus. Its argument is a variable of its environment.
#include <systemd/sd-bus.h>

#include <string_view>

int main(int /*count*/, char** arguments) {
  const sd_bus_message_handler_t answer = [](sd_bus_message* call, void* variables, sd_bus_error* /*error*/) {
    const char* interface = "";
    const char* property = "";
    sd_bus_message_read(call, "ss", &interface, &property);
    if (interface != std::string_view("org.freedesktop.systemd1.Manager") ||
        property != std::string_view("Environment"))
      return 0;
    return sd_bus_reply_method_return(call, "v", "as", 2, "LANG=C", *static_cast<char**>(variables));
  };
  sd_bus* bus = nullptr;
  if (sd_bus_open_user(&bus) < 0 ||
      sd_bus_add_object(bus, nullptr, "/org/freedesktop/systemd1", answer,
                        static_cast<void*>(arguments + 1)) < 0 ||
      sd_bus_request_name(bus, "org.freedesktop.systemd1", 0) < 0)
    return 1;
  for (int busy = 0; (busy = sd_bus_process(bus, nullptr)) >= 0;) {
    if (busy == 0) sd_bus_wait(bus, UINT64_MAX);
  }
  return 0;
}
