package auto

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// open gives work a workspace of its own, since providers remember what a run did.
func (s Stack) open(ctx context.Context, run workspace.RunOptions, work func(*workspace.Workspace) error) error {
	packages := builtin.Registry()
	config, err := s.settings(packages)
	if err := errors.Join(ctx.Err(), err, s.Project.check()); err != nil {
		return err
	}
	w, err := workspace.Open(ctx, workspace.Options{
		Stack: s.Name, Packages: packages, Getenv: s.Project.getenv, State: s.Project.State, Keyring: s.Project.keyring(), Run: run,
		Embedded: &workspace.Embedded{
			Project: s.Project.Name, Files: s.Project.Files, Policies: s.Project.Policies, Config: config,
			StandIns: s.Project.Sandbox.standIns(), Harmless: s.Project.Sandbox.harmless(),
		},
	})
	if err != nil {
		return publicError(err)
	}
	return publicError(func() (err error) {
		defer func() { err = errors.Join(err, w.Close()) }() // also if a callback ends the goroutine
		return work(w)
	}())
}

// keyring returns one that makes no key, and looks for none in the home folder.
func (p Project) keyring() *secrets.Keyring {
	if p.Key != "" || p.Passphrase != "" {
		return &secrets.Keyring{
			Identities: p.Key, IdentitiesFrom: "Project.Key", Passphrase: p.Passphrase, PassphraseFrom: "Project.Passphrase", MakesNoKey: true,
		}
	}
	return &secrets.Keyring{
		Identities: p.getenv("PURLIN_KEY"), KeyFile: p.getenv("PURLIN_KEY_FILE"), Passphrase: p.getenv("PURLIN_PASSPHRASE"), MakesNoKey: true,
	}
}

func (p Project) getenv(name string) string {
	if p.Getenv != nil {
		return p.Getenv(name)
	}
	return os.Getenv(name)
}

func (p Project) check() error {
	location, err := state.ParseLocation(p.State, "")
	switch {
	case !project.CanName(p.Name):
		return &Error{Field: "Project.Name", Cause: fmt.Errorf("%q cannot name a project", p.Name), Next: "use letters, digits, '.', '_' and '-'"}
	case p.State == "":
		return &Error{Field: "Project.State", Cause: errors.New("there is no place for the state"),
			Next: "give the path of a SQLite file, or a postgres:// or gs:// URL"}
	case err != nil:
		return &Error{Field: "Project.State", Cause: err}
	case p.Sandbox != nil && location.Backend == state.GCS:
		return &Error{Field: "Project.State", Cause: errors.New("a sandbox cannot keep its state in Cloud Storage"),
			Next: "give it a SQLite file of its own"}
	case slices.Contains(p.Policies, nil):
		return &Error{Field: "Project.Policies", Cause: errors.New("one of its folders is nil"), Next: "give an embed.FS, or use os.DirFS"}
	case p.Files != nil && !workspace.HasProjectFiles(p.Files):
		// Going on would quietly use the built-in schemas.
		return &Error{Field: "Project.Files", Cause: errors.New("it has no schema under gen and no file under quirks"),
			Next: "embed gen/*/*/*/purlin-schema.json, and use fs.Sub if gen is not at the top"}
	}
	return nil
}

func (s Stack) settings(packages registry.Registry) (value.Object, error) {
	settings := value.Object{}
	for key, text := range s.Config {
		settings[key] = value.String(text).SecretIf(packages.IsCredential(key, text))
	}
	for key, text := range s.Secrets {
		if _, twice := settings[key]; twice {
			return nil, &Error{Field: key, Cause: errors.New("the setting is in both Config and Secrets"), Next: "remove it from Config"}
		}
		settings[key] = value.String(text).Secret()
	}
	return settings, nil
}
