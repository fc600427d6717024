package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/plan"
)

// askConsent has the user name each resource whose data a plan loses, which approves the
// plan as well. A plain yes is never enough.
func (a *app) askConsent(p *plan.Plan) error {
	reminded := false
	for len(p.WithoutConsent()) > 0 {
		line, err := a.ask(consentQuestion(p.WithoutConsent()))
		if err != nil {
			return err
		}
		switch {
		case consentTo(p, line):
		case isYes(line) && !reminded:
			reminded = true
			remark("Data is at stake, so yes is not enough.")
		case line == "" || isYes(line):
			return errDeclined
		default:
			return errors.Join(fmt.Errorf("%q names no resource that loses data", line), errDeclined)
		}
	}
	return nil
}

func consentQuestion(steps []*plan.Step) string {
	if len(steps) == 1 {
		return fmt.Sprintf("This loses the data of %s for good. Type %s to go on:", steps[0].URN.Label(), steps[0].ConsentName)
	}
	const most = 10
	var names []string
	for _, step := range steps[:min(len(steps), most)] {
		names = append(names, step.ConsentName)
	}
	if len(steps) > most {
		names = append(names, "…")
	}
	return fmt.Sprintf("This loses the data of %d resources for good. Type their names (%s), or patterns, to go on:", len(steps),
		strings.Join(names, " "))
}

// consentTo takes a line as one pattern, or else as several. It reports whether each names a step.
func consentTo(p *plan.Plan, line string) bool {
	if p.Consent(line) {
		return true
	}
	patterns := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == ',' })
	for _, pattern := range patterns {
		if !p.Consent(pattern) {
			return false
		}
	}
	return len(patterns) > 0
}
