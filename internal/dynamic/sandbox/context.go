package sandbox

import "context"

type configKey struct{}

// WithConfig returns a context that carries c to whoever starts the sandbox.
// It passes through canary.Isolator, whose signature is fixed, and through any
// wrapper of one.
func WithConfig(ctx context.Context, c Config) context.Context {
	return context.WithValue(ctx, configKey{}, c)
}

// ConfigOf returns what WithConfig put in ctx, or the zero Config.
func ConfigOf(ctx context.Context) Config {
	c, _ := ctx.Value(configKey{}).(Config)
	return c
}
