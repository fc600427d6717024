// Package estate adopts a list of found objects: it reads them, writes the program that a person
// would have written for them, and keeps both only if that program's plan is empty. An object that
// cannot be brought that far is left out, with the reason. It only reads the clouds, and prints nothing.
package estate

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/wiring"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Options say how to adopt.
type Options struct {
	// Command names the adoption in the stack's lock and history.
	Command   string
	FactsOnly bool // as for gen.Add
	// Approve, if set, sees what is about to be adopted and what is not, before any code is written. It may refuse.
	Approve func(adopt.Report) error
	// Stop, once closed, ends the adoption and keeps nothing.
	Stop <-chan struct{}
}

// errNothingNew ends a pipeline that has nothing to add.
var errNothingNew = errors.New("there is nothing new to adopt")

// Adopt adopts what it can of an estate. Unless the report has a resource that is Imported, the project is as it was.
func Adopt(ctx context.Context, w *workspace.Workspace, found adopt.Estate, options Options) (adopt.Report, error) {
	if err := w.Project.CheckOwn(); err != nil {
		return adopt.Report{}, err
	}
	s := &source{w: w, estate: found, options: options, leftOut: slices.Clone(found.LeftOut)}
	defer program.WarmUp(ctx, w.Project.Dir)()
	var stored bool
	var logErr error
	pipeline := adopt.Pipeline{
		Stack: w.Stack, Command: options.Command,
		Trial: engine.Request{Mode: plan.Up, Program: s, Quick: true, Stop: options.Stop},
		Stored: func() {
			stored = true
			w.Store.Note()
			logErr = s.undoLog.remove()
		},
	}
	trial, err := pipeline.Run(ctx, s)
	if errors.Is(err, errNothingNew) {
		trial, err = nil, nil
	}
	report := s.report(stored)
	if trial != nil {
		report.Summary = trial.Summary()
	}
	if errors.Is(err, adopt.ErrNotEmpty) {
		report.Differences = trial
	}
	if stored {
		report.Summary = plan.Summary{Same: report.Summary.Same + report.Summary.Create} // a chart's own records are made by now
		return report, errors.Join(err, logErr, s.closeProgram())
	}
	return report, errors.Join(err, s.closeProgram(), s.before.Restore())
}

// source is the adopt.Reviser of an estate.
type source struct {
	w       *workspace.Workspace
	estate  adopt.Estate
	options Options

	// before is the project as it was found. It is nil until the stack is locked.
	before            *Checkpoint
	members           []*member
	leftOut           []adopt.LeftOut
	warnings, secrets []string
	declared          wiring.Declarations
	undoLog           *undoLog

	// These are of the present try.
	tries   int
	layout  *layout
	code    *code
	program *workspace.Program
}

// Records implements adopt.Source. The first try reads the objects, and asks for approval.
func (s *source) Records(ctx context.Context, draft *adopt.Draft) ([]adopt.Import, error) {
	stored := draft.State()
	if s.tries++; s.tries == 1 {
		if err := s.start(ctx, draft, stored); err != nil {
			return nil, err
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return !m.isWanted() })
	if len(wanted) == 0 {
		return nil, errNothingNew
	}
	s.layout = newLayout(s.w, stored, findEarlier(stored, s.declared, s.members), wanted, s.estate.Outputs)
	if s.tries == 1 && s.options.Approve != nil {
		if err := s.options.Approve(s.report(true)); err != nil {
			return nil, err
		}
	}
	s.code = &code{w: s.w, log: s.undoLog, factsOnly: s.options.FactsOnly, origin: s.estate.Origin, stackIsEmpty: len(stored.Records) == 0}
	return nil, draft.Add(ctx, s.layout.entry())
}

func (s *source) start(ctx context.Context, draft *adopt.Draft, stored *state.Snapshot) (err error) {
	if err := adopt.CheckSettled(stored); err != nil {
		return err
	}
	if err := mendInterrupted(ctx, s.w, stored, s.options.FactsOnly); err != nil {
		return err
	}
	existing, err := wiring.Read(s.w.Project.Dir)
	if err != nil {
		return err
	}
	s.declared, s.undoLog = existing.Adopted(), &undoLog{path: undoLogPath(s.w)}
	if s.before, err = Save(s.w.Project.Dir); err != nil {
		return err
	}
	if err := errors.Join(s.storeSettings(ctx, stored), s.before.Narrow()); err != nil {
		return err
	}
	s.members = newMembers(s.estate)
	err = draft.Stack.Edit(ctx, s.options.Command, false, func(e *engine.Editor) error {
		findListed(s.w.Stack, e, s.members)
		return readAll(s.w, e, s.members, s.options.Stop)
	})
	if err != nil {
		return err
	}
	twins, err := findTwins(s.members, stored, s.w.Stack.Keyring)
	if err != nil {
		return err
	}
	findManaged(s.members, stored, twins)
	s.estate.Outputs = traceSecrets(s.members, s.estate, stored)
	return nil
}

// WriteCode implements adopt.Source.
func (s *source) WriteCode(ctx context.Context) error {
	if err := s.code.write(ctx, s.layout); err != nil {
		return err
	}
	s.program = s.w.ProgramAsIf(s.code.texts)
	s.program.Prepare(ctx)
	return nil
}

// Run implements goal.Program, with the program of the present try.
func (s *source) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	return s.program.Run(ctx, info, monitor)
}

// Keep implements adopt.Reviser.
func (s *source) Keep() error { return s.code.keep() }

// Undo implements adopt.Source.
func (s *source) Undo(context.Context) error { return errors.Join(s.closeProgram(), s.code.undo()) }

func (s *source) closeProgram() error {
	built := s.program
	if s.program = nil; built == nil {
		return nil
	}
	return built.Close()
}

// report says what became of the estate, or with adopted set what will have if the present try is kept.
func (s *source) report(adopted bool) adopt.Report {
	r := adopt.Report{LeftOut: slices.Clone(s.leftOut), Warnings: slices.Concat(s.estate.Warnings, s.warnings)}
	for _, m := range s.members {
		switch {
		case m.obstacle != "":
			r.LeftOut = append(r.LeftOut, adopt.LeftOut{Address: m.Address, Type: m.Token, Reason: m.obstacle})
		case m.sameAs != nil:
			reason := "it is the same object as " + m.sameAs.Address
			r.LeftOut = append(r.LeftOut, adopt.LeftOut{Address: m.Address, Type: m.Token, Reason: reason, Harmless: m.sameAs.obstacle == ""})
		case m.managed || adopted:
			r.Resources = append(r.Resources, adopt.Adopted{Address: m.Address, URN: m.urn, ID: m.object.ID, Imported: !m.managed})
		}
	}
	if adopted && s.code != nil {
		r.Files, r.Settings = s.code.files, slices.Concat(s.secrets, s.code.secrets)
	}
	return r
}
