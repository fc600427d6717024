package auto

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// open gives work a workspace of its own, since providers remember what a run did.
func (s Stack) open(ctx context.Context, work func(*workspace.Workspace) error) error {
	config, err := s.settings()
	if err := errors.Join(ctx.Err(), err, s.Project.check()); err != nil {
		return err
	}
	embedded := &workspace.Embedded{Project: s.Project.Name, Files: s.Project.Files, Config: config}
	if sandbox := s.Project.Sandbox; sandbox != nil {
		embedded.StandIns = &workspace.StandIns{GoogleEndpoint: sandbox.GoogleEndpoint, Kubeconfig: sandbox.kubeconfig}
	}
	w, err := workspace.Open(ctx, workspace.Options{Stack: s.Name, Getenv: s.Project.getenv, Notice: func(string) {}, Embedded: embedded})
	if err != nil {
		return publicError(err)
	}
	keyring := w.Stack.Keyring
	keyring.KeyFile, keyring.MakesNoKey = s.Project.getenv("PURLIN_KEY_FILE"), true
	if s.Project.hasKey() {
		keyring.PassphraseFrom, keyring.IdentitiesFrom = "Project.Passphrase", "Project.Key"
	}
	return publicError(func() (err error) {
		defer func() { err = errors.Join(err, w.Close()) }() // also if a callback ends the goroutine
		return work(w)
	}())
}

func (p Project) hasKey() bool { return p.Key != "" || p.Passphrase != "" }

// getenv is the environment, with what was given in code laid over it.
func (p Project) getenv(name string) string {
	switch {
	case name == "PURLIN_STATE":
		return p.State
	case name == "PURLIN_KEY" && p.hasKey():
		return p.Key
	case name == "PURLIN_PASSPHRASE" && p.hasKey():
		return p.Passphrase
	case name == "PURLIN_KEY_FILE" && p.hasKey(), name == "PURLIN_NEW_PASSPHRASE":
		return ""
	case p.Getenv != nil:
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
		return &Error{Field: "Project.State", Cause: errors.New("there is no place for the state"), Next: "give the path of a SQLite file, or a postgres:// or gs:// URL"}
	case err != nil:
		return &Error{Field: "Project.State", Cause: err}
	case p.Sandbox != nil && location.Backend == state.GCS:
		return &Error{Field: "Project.State", Cause: errors.New("a sandbox cannot keep its state in Cloud Storage"), Next: "give it a SQLite file of its own"}
	case p.Files != nil && !workspace.HasProjectFiles(p.Files):
		// Going on would quietly use the built-in schemas.
		return &Error{Field: "Project.Files", Cause: errors.New("it has no schema under gen and no file under quirks"),
			Next: "embed gen/*/*/*/purlin-schema.json, and use fs.Sub if gen is not at the top"}
	}
	return nil
}

func (s Stack) settings() (value.Object, error) {
	settings := value.Object{}
	for key, text := range s.Config {
		settings[key] = value.String(text).SecretIf(workspace.IsCredential(key, text))
	}
	for key, text := range s.Secrets {
		if _, twice := settings[key]; twice {
			return nil, &Error{Field: key, Cause: errors.New("the setting is in both Config and Secrets"), Next: "remove it from Config"}
		}
		settings[key] = value.String(text).Secret()
	}
	return settings, nil
}
