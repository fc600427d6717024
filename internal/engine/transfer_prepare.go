package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// prepare returns the target's entry, sealed under its key. It meets every refusal, and writes nothing.
func (m transferring) prepare(ctx context.Context, chosen []state.Key) (state.Entry, *transfer.Report, error) {
	cargo := transfer.Gather(m.source.Side, chosen)
	if err := errors.Join(cargo.Check(), m.source.checkTwins(ctx, cargo.Records)); err != nil {
		return state.Entry{}, nil, err
	}
	for _, pkg := range transfer.Packages(cargo.Records, true) {
		if err := m.checkSameServer(pkg, cargo.Records); err != nil {
			return state.Entry{}, nil, err
		}
	}
	opened, err := state.Entry{Put: cargo.Records}.Convert(m.source.open)
	if err != nil {
		return state.Entry{}, nil, err
	}
	cargo.Records = opened.Put
	arrival, report, err := cargo.Arrival(m.target.Side, m.target.open)
	if err != nil {
		return state.Entry{}, nil, err
	}
	if err := m.target.seal(&arrival); err != nil {
		return state.Entry{}, nil, m.target.keyError(err)
	}
	trial := m.target.Clone()
	trial.Apply(arrival)
	if err := errors.Join(trial.Check(), arrival.Storable()); err != nil {
		return state.Entry{}, nil, fmt.Errorf("nothing was changed, because stack %s would not be valid: %w", m.target.Label(), err)
	}
	for _, pkg := range transfer.Packages(cargo.Records, true) {
		report.Warnings = append(report.Warnings, m.compareSettings(pkg, arrival.Meta.Defaults[pkg])...)
	}
	return arrival, report, nil
}

func (p *party) open(tree value.Object) (value.Object, error) {
	opened, err := p.stack.Keyring.Vault(p.Envelope).Open(tree)
	return opened, p.keyError(err)
}

// keyError says whose key it is, since a move needs two.
func (p *party) keyError(err error) error {
	problem, ok := errors.AsType[*diag.Error](err)
	if !ok {
		return err
	}
	return &diag.Error{Cause: fmt.Errorf("stack %s: %w", p.Label(), problem.Cause), Next: problem.Next}
}

// seal encrypts the secrets of an entry's records. A stack that has no key yet gets one.
func (p *party) seal(entry *state.Entry) error {
	vault := secrets.NewVault(func() (*secrets.Box, error) {
		if p.Envelope != "" {
			return p.stack.Keyring.Open(p.Envelope)
		}
		box, err := p.stack.NewBox()
		if err == nil {
			entry.Meta.Envelope = box.Envelope()
		}
		return box, err
	})
	sealed, err := state.Entry{Put: entry.Put}.Convert(vault.Seal)
	entry.Put = sealed.Put
	return err
}

// checkTwins refuses an object that a twin manages too, since its new stack would not know to spare it.
func (p *party) checkTwins(ctx context.Context, records []*state.Record) error {
	for _, name := range p.Twins {
		twin, err := p.stack.loadTwin(ctx, name)
		if err != nil {
			return err
		}
		if shared := twin.Shared(records); len(shared) > 0 {
			return &diag.Error{
				Resource: shared[0].URN, Cause: fmt.Errorf("since a state import, stack %q manages it too", name),
				Next: "forget it in one of the two with `purlin state rm`",
			}
		}
	}
	return nil
}

// checkSameServer refuses to give the target's default provider objects on a second server, since no run could then read them all.
func (m transferring) checkSameServer(name string, records []*state.Record) error {
	pkg, _ := m.source.stack.Packages(name) // a run reports one that cannot be had
	if pkg.Apart == nil {
		return nil
	}
	byDefault := func(r *state.Record) bool {
		return r.Exists() && r.Provider == 0 && goal.PackageOf(r.URN.Type()) == name
	}
	moving := records[slices.IndexFunc(records, byDefault)]
	for _, r := range m.target.Sorted() {
		if byDefault(r) && pkg.Apart(moving.Object, r.Object) {
			return &diag.Error{
				Resource: moving.URN,
				Cause:    fmt.Errorf("it is on another server than %s in %s, and both have the default provider", r.URN.Label(), m.target.Label()),
				Next:     "give it an explicit provider and run `purlin up` first; that provider then goes along",
			}
		}
	}
	return nil
}

// compareSettings warns of settings of a package's default provider that the source has, and the target has not.
func (m transferring) compareSettings(name string, recorded provider.Defaults) []string {
	pkg, err := m.source.stack.Packages(name)
	if err != nil {
		return nil // a run reports that
	}
	theirs, ours := pkg.DefaultSettings(m.source.config()), pkg.DefaultSettings(m.target.config())
	keys := slices.DeleteFunc(theirs.Keys(), func(key string) bool {
		if ours[key].IsNull() && recorded[key] != "" {
			return true // the report tells of defaults
		}
		return value.Equal(theirs[key], ours[key])
	})
	if len(keys) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s sets %s for the provider %s, and %s lacks that or has another value; settings do not move",
		m.source.Label(), strings.Join(keys, ", "), name, m.target.Label())}
}

// config serves a warning only, so it passes over what cannot be read.
func (p *party) config() value.Object {
	if p.stack.Config == nil {
		return nil
	}
	config, _ := p.stack.Config()
	return config
}

// forgetDepartures follows a whole apply, whose program has shown that it declares none of them.
func (s *session) forgetDepartures() {
	if len(s.base.Departed) > 0 && s.req.Mode == plan.Up && !s.held.selection.Narrows() {
		s.journal.editMeta(func(meta *state.Meta) { meta.Departed = nil })
	}
}
