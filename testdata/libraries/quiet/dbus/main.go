// The desktop's buses are local unless the user points them elsewhere.
package main

import "github.com/godbus/dbus/v5"

func main() {
	if bus, err := dbus.SessionBus(); err == nil {
		bus.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").Call("Notify", 0)
	}
}
