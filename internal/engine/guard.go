package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Consent is agreement, given ahead of a run, to the loss of data.
type Consent struct {
	// Patterns name resources as those of a plan.Selection do.
	Patterns []string
	// Resources are those that a saved plan's preview had consent for.
	Resources []urn.URN
	// All is for a test's cloud, where nothing is worth keeping.
	All bool
}

// dataGuard finds the steps of a run's plans that lose data, and keeps track of consent.
type dataGuard struct {
	consent   Consent
	config    func() (value.Object, error)
	base      *baseline
	providers *providers
	reads     *reads
	control   *control
	warnings  *warnings

	// granted holds the records that an earlier round had consent for, and used the patterns
	// that have matched in any round.
	granted map[state.Key]bool
	used    map[string]bool
}

// review marks the steps that lose data, and refuses those that no consent can allow.
func (g *dataGuard) review(p *plan.Plan) error {
	base := g.base.Snapshot
	losses := g.planDeletes(plan.AtStake(p, base))
	plan.MarkLosses(losses, base)
	plan.PrepareConsent(p, base)
	exists := func(r *state.Record) bool { return p.Selection.Held[r.URN] || g.mayExist(r) }
	return errors.Join(g.grantConsent(p), plan.CheckContainers(p, base, losses, g.containersOf, exists))
}

// planDeletes asks the providers what would go with each step's object.
func (g *dataGuard) planDeletes(steps []*plan.Step) plan.Losses {
	losses := make(plan.Losses, len(steps))
	holder := plan.Holders(g.base.Snapshot)
	managed := func(identity string) bool { return holder(identity) != nil }
	var mu sync.Mutex
	workers := g.control.newPool()
	for _, step := range steps {
		workers.add(step.URN.Type(), func() {
			loss, err := g.planDelete(g.base.Records[step.Key], step.Vanished, managed)
			if err != nil { // when in doubt, it holds data
				why, _, _ := strings.Cut(err.Error(), "\n")
				loss.Destroys = fmt.Sprintf("whatever it holds, which could not be checked (%s)", why)
			}
			mu.Lock()
			defer mu.Unlock()
			losses[step] = loss
		})
	}
	workers.wait()
	return losses
}

func (g *dataGuard) planDelete(r *state.Record, vanished bool, managed func(string) bool) (provider.Plan, error) {
	through, err := g.providers.forRecord(r)
	if err != nil {
		return provider.Plan{}, err
	}
	req := provider.PlanRequest{URN: r.URN, Old: &r.Object, Vanished: vanished, Managed: managed}
	if !vanished {
		// A read that fails is reported by the step that needs it.
		if live, _ := g.reads.live(through, r, r.URN); live != nil {
			req.Old = live
		}
	}
	return through.plan(req)
}

// containersOf returns the identities of what holds a record's object.
func (g *dataGuard) containersOf(r *state.Record) []string {
	if through, _ := g.providers.forRecord(r); through != nil {
		if nester, ok := through.provider.(provider.Nester); ok {
			return nester.Containers(provider.Stored{URN: r.URN, Object: r.Object})
		}
	}
	// With nobody to ask, whatever it cannot do without may hold it.
	var identities []string
	for _, need := range r.Object.Needs {
		if need.Bound {
			identities = append(identities, need.Identity)
		}
	}
	return identities
}

// mayExist is false only on evidence.
func (g *dataGuard) mayExist(r *state.Record) bool {
	live, err := g.reads.liveAsStored(r)
	return live != nil || err != nil
}

// grantConsent applies to a plan all the consent that was given ahead, and warns of any that is of no use.
func (g *dataGuard) grantConsent(p *plan.Plan) error {
	if p.Mode == plan.Destroy {
		return nil
	}
	consent := g.consent
	for _, step := range p.LosingData() {
		step.Consented = step.Consented || consent.All || g.granted[step.Key] || slices.Contains(consent.Resources, step.URN)
	}
	for _, pattern := range g.grant(p, consent.Patterns) {
		g.warnings.add(fmt.Sprintf("data loss is allowed for %q, which matches no step that loses any", pattern))
	}
	listed, err := g.listedConsent()
	spent := g.grant(p, listed)
	if p.Mode != plan.Up || p.Selection.Narrows() {
		return err // the entry may be for what this run leaves out
	}
	for _, pattern := range spent {
		g.warnings.add(fmt.Sprintf("the entry %q of %s is spent: no step needs it; remove it from the stack's settings, "+
			"or it will also allow a later mistake", pattern, goal.AllowDataLoss))
	}
	return err
}

// grant gives a plan the consent of each pattern, and returns those that have never matched.
func (g *dataGuard) grant(p *plan.Plan, patterns []string) (unused []string) {
	idle := map[string]bool{}
	for _, pattern := range p.ConsentToAll(patterns) {
		idle[pattern] = true
	}
	for _, pattern := range patterns {
		if !idle[pattern] {
			g.used[pattern] = true
		}
		if !g.used[pattern] {
			unused = append(unused, pattern)
		}
	}
	return unused
}

// listedConsent returns the patterns in the stack's settings.
func (g *dataGuard) listedConsent() ([]string, error) {
	config, err := g.config()
	if err != nil {
		return nil, err
	}
	return consentPatterns(config[goal.AllowDataLoss])
}

func consentPatterns(setting value.Value) ([]string, error) {
	patterns, ok := goal.ListOfTexts(setting)
	if !ok {
		return nil, &diag.Error{Field: goal.AllowDataLoss, Cause: errors.New("the setting is not a list of resources"),
			Next: "write it like [db, 'storage/v1:Bucket::logs'], in clear"}
	}
	return patterns, nil
}

// admit lets a plan go ahead if it has consent for all that it loses, which then holds for later rounds.
func (g *dataGuard) admit(p *plan.Plan) error {
	if err := lackingConsent(p); err != nil {
		return err
	}
	for _, step := range p.LosingData() {
		g.granted[step.Key] = step.Key != 0
	}
	return nil
}

// lackingConsent returns an error for each step that would lose data without consent.
func lackingConsent(p *plan.Plan) error {
	var problems []error
	for _, step := range p.WithoutConsent() {
		problems = append(problems, &diag.Error{Resource: step.URN, Source: step.Source, Field: forcingField(step),
			Cause: plan.Refuse(plan.NoConsent, "%s; that needs consent, so no step of this plan was run", step.DataLoss),
			Next:  keepingAdvice(step) + "; " + consentAdvice(step)})
	}
	return errors.Join(problems...)
}

func forcingField(step *plan.Step) string {
	for _, change := range step.Changes {
		if change.Replace {
			return change.Path.String()
		}
	}
	return ""
}

func keepingAdvice(step *plan.Step) string {
	switch {
	case step.Vanished:
		return "check that this is the right account, project and cluster, and restore it if you can"
	case step.Requested && step.Action == plan.Replace:
		return "to keep it, leave it out of --replace"
	case step.MakesWayFor != "":
		return "to keep it, undo the change to " + step.MakesWayFor.Label()
	case step.Maybe:
		return "to see whether it comes to that, first apply what the value comes from, with --target"
	case step.Action == plan.Delete:
		return "to keep it, declare it again (with Aliases, if it was renamed), or forget it with `purlin state rm`"
	}
	return "to keep it, undo the change"
}

func consentAdvice(step *plan.Step) string {
	return fmt.Sprintf("to accept the loss, add --allow-data-loss %s, or list it under %s in the stack's settings",
		diag.ShellWord(step.ConsentName), goal.AllowDataLoss)
}
