package trapcmd_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nodetest"
)

func TestProxyWithTheTypeScriptSDK(t *testing.T) {
	project := nodetest.Install(t, "testdata/clients-ts")
	for _, sdk := range []string{"v1", "v2-legacy", "v2-modern"} {
		t.Run(sdk, func(t *testing.T) {
			newUser(t)
			cmd := exec.Command("node", "client.js", sdk, must(os.Executable()))
			cmd.Dir = project
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
