package trapcmd

import (
	"fmt"
	"io"
	"regexp"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/canary/trap"
)

var endsAsDecoy = regexp.MustCompile(`[a-z0-9]{32}$`)

// test is a dry run: it records no incident.
func test(in *invocation) error {
	scanner, err := in.scanner()
	if err != nil {
		return err
	}
	var text []byte
	if len(in.operands) > 0 {
		text = []byte(in.operands[0])
	} else if text, err = io.ReadAll(io.LimitReader(in.stdin, decoy.MaxSize+1)); err != nil {
		return fmt.Errorf("reading standard input: %w", err)
	}
	matches, err := scanner.ScanJSON(text)
	if len(matches) > 0 {
		fmt.Fprintln(in.stdout, matches[0].Disguise)
		return errFindings
	}
	if err == nil {
		_, err = fmt.Fprintln(in.stdout, "clean")
	}
	return err
}

func (in *invocation) scanner() (*decoy.Scanner, error) {
	if in.decoyGiven {
		scanner, err := decoy.NewScanner(decoy.Value{Name: "-decoy", Text: in.decoy, Decoy: endsAsDecoy.MatchString(in.decoy)})
		if err != nil {
			return nil, usageError{err}
		}
		return scanner, nil
	}
	s, err := in.open(trap.Config{})
	if err != nil {
		return nil, err
	}
	decoys, err := s.Decoys()
	if err != nil {
		return nil, err
	}
	var values []decoy.Value
	for _, text := range decoys {
		values = append(values, decoy.Value{Text: text, Decoy: true})
	}
	return decoy.NewScanner(values...)
}
