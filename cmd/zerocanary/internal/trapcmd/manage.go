package trapcmd

import (
	"encoding/json"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/zerotelemetry/zerotelemetry/canary/trap"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const outputVersion = 1

type statusReport struct {
	Version  int    `json:"version"`
	DecoyEnd string `json:"decoy_end"`
	Alert    bool   `json:"alert"`
	// Conversations are those for which the alert stands.
	Conversations []string `json:"conversations"`
	Incidents     int      `json:"incidents"`
	Lockdown      bool     `json:"lockdown"`
	AskSeconds    int      `json:"ask_seconds"`
	Unanswered    string   `json:"unanswered"`
	StateFile     string   `json:"state_file"`
}

type incidentsReport struct {
	Version   int             `json:"version"`
	Incidents []trap.Incident `json:"incidents"`
}

func printJSON[T statusReport | incidentsReport](in *invocation, report T) error {
	document, err := json.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintln(in.stdout, display.JSON(string(document)))
	}
	return err
}

func (in *invocation) status() (setup, trap.Status, error) {
	s, err := in.open(nil)
	if err != nil {
		return s, trap.Status{}, err
	}
	status, err := s.Status()
	return s, status, err
}

func status(in *invocation) error {
	s, now, err := in.status()
	if err != nil {
		return err
	}
	r := statusReport{
		Version: outputVersion, DecoyEnd: now.DecoyEnd,
		Alert: len(now.Alerts) > 0, Conversations: append([]string{}, now.Alerts...), Incidents: len(now.Incidents),
		Lockdown: now.Lockdown, AskSeconds: int(s.config.AskTimeout / time.Second), Unanswered: "allow", StateFile: s.stateFile,
	}
	if s.config.DenyUnanswered {
		r.Unanswered = "deny"
	}
	if in.json {
		return printJSON(in, r)
	}
	alert, lockdown, heading := "none", "on", "locked"
	if r.Alert {
		alert = `RAISED; see "zerocanary trap incidents", then "zerocanary trap reset"`
	}
	if !r.Lockdown {
		lockdown, heading = "off", "raised by"
	}
	w := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "decoy\t...%s\nalert\t%s\n", r.DecoyEnd, alert)
	for _, id := range r.Conversations {
		fmt.Fprintf(w, "%s\t%s\n", heading, display.Line(id))
	}
	fmt.Fprintf(w, "incidents\t%d\nsettings\tlockdown: %s, ask_seconds: %d, unanswered: %s\nstate\t%s\n",
		r.Incidents, lockdown, r.AskSeconds, r.Unanswered, display.Line(r.StateFile))
	return w.Flush()
}

func incidents(in *invocation) error {
	_, now, err := in.status()
	switch {
	case err != nil:
		return err
	case in.json:
		return printJSON(in, incidentsReport{outputVersion, now.Incidents})
	case len(now.Incidents) == 0:
		_, err = fmt.Fprintln(in.stdout, "no incidents")
		return err
	}
	w := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "TIME\tCONVERSATION\tTOOL\tDISGUISE")
	for _, i := range now.Incidents {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", i.Time.Format(time.RFC3339), display.Line(i.Conversation), display.Line(i.Tool), display.Line(i.Disguise))
	}
	return w.Flush()
}

func reset(in *invocation) error {
	s, err := in.open(nil)
	if err != nil {
		return err
	}
	if len(in.operands) == 0 {
		err = s.ResetAll()
	} else if err = s.Reset(in.operands[0]); err != nil {
		err = fmt.Errorf(`%w; "zerocanary trap status" lists the alerts`, err)
	}
	if err != nil {
		return err
	}
	now, err := s.Status()
	if err != nil {
		return err
	}
	if len(now.Alerts) == 0 {
		_, err = fmt.Fprintln(in.stdout, "reset; no alert stands")
	} else {
		_, err = fmt.Fprintf(in.stdout, "reset; the alert stands for %d more\n", len(now.Alerts))
	}
	return err
}

func rotate(in *invocation) error {
	s, err := in.open(nil)
	if err != nil {
		return err
	}
	if err := s.Rotate(); err != nil {
		return err
	}
	now, err := s.Status()
	if err == nil {
		_, err = fmt.Fprintf(in.stdout, "the new decoy is ...%s\n", now.DecoyEnd)
	}
	return err
}
