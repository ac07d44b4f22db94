package namespace

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestNameFiles(t *testing.T) {
	const hosts = "127.0.0.1 localhost\n0.0.0.0 blocked.example.com\n127.0.0.1 tracker.example.com app.test # mine\n10.0.0.1 db.internal\n::1 ip6-localhost\n"
	if got, want := hostsFile(hosts, "box"), "127.0.0.1 localhost\n127.0.0.1 app.test\n::1 ip6-localhost\n127.0.0.1 box\n"; got != want {
		t.Errorf("hosts = %q, want %q", got, want)
	}
	const nsswitch = "passwd: files systemd\n hosts : mdns4_minimal resolve dns\n"
	if got, want := nsswitchConf(nsswitch), "hosts: files dns\npasswd: files systemd\n"; got != want {
		t.Errorf("nsswitch.conf = %q, want %q", got, want)
	}
}

func TestSearchListOnlyWhereNeeded(t *testing.T) {
	const plain = "nameserver 198.18.77.53\noptions ndots:0\n"
	for hostname, want := range map[string]string{"box": plain, "box.corp.test": plain + "search .\n"} {
		if got := resolvConf(hostname); got != want {
			t.Errorf("on %s, resolv.conf = %q", hostname, got)
		}
	}
}

func TestInitialisedBeforeNet(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".", "../../callsite/agent").Output()
	if err != nil || slices.Contains(strings.Fields(string(out)), "net") {
		t.Errorf("go list: %v; these packages must not import net:\n%s", err, out)
	}
}
