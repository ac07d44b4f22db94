// Package canary runs real programs with the network denied, and fails on the
// attempt to use it, since programs swallow the error.
//
// [Run] watches one command, in any language, and every process that it starts:
//
//	artifact := canary.Run(ctx, canary.Config{}, canary.Command{Args: []string{"./app", "build"}})
//	if artifact.Verdict != canary.Pass {
//		t.Error(artifact)
//	}
//
// [RunSurface] drives each tool of a program, and fails if one was left out.
// [Config.Capture] shows what is sent, and [Command.Ready] tests a server.
// Package canarytest reports attempts by source line. docs/canary.md says what
// is seen, and what is not.
package canary
