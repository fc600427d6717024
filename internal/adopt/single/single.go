// Package single is the source behind `purlin import`: one object, named by its id. Its code
// is shown to the user, who puts it into the program.
package single

import (
	"context"
	"errors"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// Command is what the stack's history calls this adoption.
const Command = "import"

// Source adopts one object under a name at the top of the stack.
type Source struct {
	Token, Name, ID string
	Code            *adopt.Code
	// Show is called before the record is stored: code without a record is harmless, but a
	// record without code is deleted by the next up.
	Show func(Result) error

	result Result
	stated value.Object // the inputs that go into the code
}

// Result is an adopted object, with its code and the settings that hold its secrets.
type Result struct {
	Record   *state.Record
	Declared gen.Declared
	Settings []string
}

// Result returns what has been found and written so far.
func (s *Source) Result() Result { return s.result }

// Records implements adopt.Source.
func (s *Source) Records(ctx context.Context, draft *adopt.Draft) ([]adopt.Import, error) {
	var entry state.Entry
	err := draft.Stack.Edit(ctx, Command, false, func(e *engine.Editor) (err error) {
		entry, err = e.ImportEntry(s.Token, s.Name, s.ID)
		if err != nil {
			return err
		}
		reader, err := e.Reader(goal.PackageOf(s.Token), nil)
		if err != nil {
			return err
		}
		s.stated = reader.WithoutDefaultLabels(s.Token, entry.Put[0].Object.Inputs)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.result.Record = entry.Put[0]
	entry.Put = connect(s.result.Record, draft.State())
	return nil, draft.Add(ctx, entry)
}

// WriteCode implements adopt.Source.
func (s *Source) WriteCode(ctx context.Context) error {
	taken, err := s.Code.TakenKeys()
	if err != nil {
		return err
	}
	declaration := codegen.Declaration{Token: s.Token, Name: s.Name, Inputs: s.stated, Taken: taken}
	s.result.Declared, err = gen.Declare(ctx, s.Code.Types(), declaration)
	if err != nil {
		return diag.About(s.result.Record.URN, "", err)
	}
	if err := s.Code.StoreSecrets(ctx, s.result.Declared.Secrets); err != nil {
		return err
	}
	s.result.Settings = s.Code.Settings
	return s.Show(s.result)
}

// Undo takes out the type and the settings that WriteCode added.
func (s *Source) Undo(ctx context.Context) error {
	return errors.Join(s.result.Declared.Undo(), s.Code.RemoveSecrets(ctx))
}
