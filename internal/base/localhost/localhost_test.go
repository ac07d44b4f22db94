package localhost

import "testing"

func TestHosts(t *testing.T) {
	for _, group := range []struct {
		local, loopback bool
		hosts           []string
	}{
		{true, true, []string{"localhost", "LocalHost.", "db.localhost", "ip6-localhost", "127.0.0.1", "127.8.9.1", "::1", "::1%lo", "::ffff:127.0.0.1"}},
		{true, false, []string{"", "0.0.0.0", "::", "::%lo", "::ffff:0.0.0.0"}},
		{false, false, []string{"localhost.vendor.test", "notlocalhost", "127.0.0.1.vendor.test", "10.0.0.1", "fe80::1", "printer.local"}},
	} {
		for _, host := range group.hosts {
			if Is(host) != group.local || IsLoopback(host) != group.loopback {
				t.Errorf("%q: Is = %v, IsLoopback = %v", host, Is(host), IsLoopback(host))
			}
		}
	}
}
