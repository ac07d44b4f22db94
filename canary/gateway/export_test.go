package gateway

import "fmt"

// Settings spells the settings that do not show in a run's requests.
func Settings(c *Config) string {
	s := orDefault(c).settings
	return fmt.Sprint(s.BaseURL, s.Headers, s.Duty, s.Streaming, s.Seed, s.Timeouts, s.Faults, s.Report)
}
