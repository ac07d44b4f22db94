package trapcmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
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
	OnIncident    bool     `json:"on_incident"` // the command itself may hold a key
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
	s, err := in.open(trap.Config{})
	if err != nil {
		return s, trap.Status{}, err
	}
	status, err := s.Status()
	return s, status, err
}

// statusLine has no name in it: a prompt may expand what a stranger has chosen.
func statusLine(now trap.Status, err error) string {
	switch conversations := display.Count(len(now.Alerts), "conversation"); {
	case err != nil:
		return "trap: BROKEN"
	case len(now.Alerts) == 0:
		return "trap: ok"
	case now.Lockdown:
		return "trap: ALERT, " + conversations + " locked"
	default:
		return "trap: ALERT in " + conversations
	}
}

func status(in *invocation) error {
	if in.line && in.json {
		return usagef("give -json or -line, not both")
	}
	s, now, err := in.status()
	if in.line {
		fmt.Fprintln(in.stdout, statusLine(now, err))
		return err
	}
	if err != nil {
		return err
	}
	r := statusReport{
		Version: outputVersion, DecoyEnd: now.DecoyEnd,
		Alert: len(now.Alerts) > 0, Conversations: append([]string{}, now.Alerts...), Incidents: len(now.Incidents),
		Lockdown: now.Lockdown, AskSeconds: int(s.config.AskTimeout / time.Second), Unanswered: "allow",
		OnIncident: s.onIncident.isSet(), StateFile: s.stateFile,
	}
	if s.config.DenyUnanswered {
		r.Unanswered = "deny"
	}
	if in.json {
		return printJSON(in, r)
	}
	alert, lockdown, heading, onIncident := "none", "on", "locked", "none"
	if r.OnIncident {
		onIncident = "set"
	}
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
	fmt.Fprintf(w, "incidents\t%d\nsettings\tlockdown: %s, ask_seconds: %d, unanswered: %s, on_incident: %s\nstate\t%s\n",
		r.Incidents, lockdown, r.AskSeconds, r.Unanswered, onIncident, display.Line(r.StateFile))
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
	fmt.Fprintln(w, "TIME\tCONVERSATION\tTOOL\tDISGUISE\tSERVER\tCALLED BEFORE")
	for _, i := range now.Incidents {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", i.Time.Format(time.RFC3339), display.Line(i.Conversation), display.Line(i.Tool), display.Line(i.Disguise),
			display.Line(cmp.Or(i.Server, "-")), display.Line(cmp.Or(strings.Join(i.Before.Tools(), ", "), "-")))
	}
	return w.Flush()
}

func reset(in *invocation) error {
	s, err := in.open(trap.Config{})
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
	s, err := in.open(trap.Config{})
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
