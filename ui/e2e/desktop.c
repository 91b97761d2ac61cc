// The two parts of a desktop that Xvfb lacks: a window's close button, and a tray.
#include <X11/Xlib.h>
#include <gio/gio.h>

static int press_close(Window window) {
  Display *display = XOpenDisplay(NULL);
  if (!display) return 1;
  XEvent event = {.xclient = {.type = ClientMessage, .window = window, .format = 32}};
  event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
  event.xclient.data.l[0] = XInternAtom(display, "WM_DELETE_WINDOW", False);
  XSendEvent(display, window, False, NoEventMask, &event);
  return XCloseDisplay(display);
}

static void say_ready(GDBusConnection *bus, const char *name, void *unused) { g_print("%s\n", name); }

// Given a window's id, it asks that to close. Otherwise it takes a tray's name on the session bus.
int main(int count, char **arguments) {
  if (count > 1) return press_close(strtoul(arguments[1], NULL, 10));
  g_bus_own_name(G_BUS_TYPE_SESSION, "org.kde.StatusNotifierWatcher", 0, NULL, say_ready, NULL, NULL, NULL);
  g_main_loop_run(g_main_loop_new(NULL, FALSE));
}
