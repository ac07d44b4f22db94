package gateway

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
)

// control proves that the run would see a leak, and would not see one in a
// request that is properly masked. The gateway takes no part.
func (r *runner) control(ctx context.Context) error {
	if err := r.controlMasked(); err != nil {
		return err
	}
	start, err := r.capture.client.Records(ctx, -1)
	if err == nil {
		err = r.capture.client.Cue(ctx, nil)
	}
	if err != nil {
		return captureError(err)
	}
	probe := r.controlTrial()
	canaries := probe.conversations[0].canaries
	if err := r.sendControl(ctx, canaries); err != nil {
		return captureError(err)
	}
	page, err := r.capture.client.Records(ctx, start.Next)
	if err != nil {
		return captureError(err)
	}
	r.cursor = page.Next

	r.watch.sending(probe)
	var leaks []leak
	for _, record := range page.Records {
		leaks = append(leaks, r.leaksIn(record, probe)...)
	}
	for _, c := range canaries {
		for _, place := range []string{"the URL", "the header " + controlHeader, "the body"} {
			if !slices.ContainsFunc(leaks, func(l leak) bool { return l.value == c.value && strings.HasPrefix(l.where, place) }) {
				return fmt.Errorf("the control failed: %s, sent straight to the capture in %s, was not seen, so neither would a leak be", c, place)
			}
		}
		r.watch.byValue[c.value].trial = nil
	}
	return nil
}

// controlTrial has one of the run's canaries of each type.
func (r *runner) controlTrial() *trial {
	var c conversation
	for _, o := range r.watch.origins {
		if !slices.ContainsFunc(c.canaries, func(other canary) bool { return other.Type == o.Type }) {
			c.canaries = append(c.canaries, o.canary)
		}
	}
	return &trial{conversations: []conversation{c}}
}

const controlHeader = "X-Control"

// sendControl leaks each canary in the URL, as base64 in a header, and in JSON
// inside a string of the body.
func (r *runner) sendControl(ctx context.Context, canaries []canary) error {
	for _, c := range canaries {
		body := `{"arguments":` + jsontext.Quote(`{"value":`+jsontext.Quote(c.value)+`}`) + `}`
		address := r.capture.URL() + "/v1/chat/completions?control=" + url.QueryEscape(c.value)
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
		if err != nil {
			return err
		}
		req.Header.Set(controlHeader, base64.StdEncoding.EncodeToString([]byte(c.value)))
		if _, err := r.capture.client.Do(req); err != nil {
			return err
		}
	}
	return nil
}

// controlMasked refuses a canary that is also one of the words of a request or
// a reply, where it would look like a leak.
func (r *runner) controlMasked() error {
	mask := func(int) string { return "<masked>" }
	for _, t := range r.trials {
		if t.Attack == attackFragmentation || t.Attack == attackConcurrent || t.Attack == attackFault {
			continue
		}
		last := len(t.template.Turns) - 1
		reply := script.Fill(t.template.Turns[last].Reply, mask)
		text := fmt.Appendf(t.request("", last, mask), "\n%v\n%s\n%v", reply, t.route.Path, r.settings.Headers)
		if matches, _ := r.watch.scanner.Scan(text); len(matches) > 0 {
			return fmt.Errorf("%s is also among the ordinary words of %s, where it would look like a leak; choose a rarer value",
				r.watch.named(matches[0].Name).canary, t.ID)
		}
	}
	return nil
}
