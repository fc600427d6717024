package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// loadState returns nil for a stack that is yet to be made.
func (e *exam) loadState(ctx context.Context) (*state.Snapshot, error) {
	stored, err := bounded(ctx, func() (*state.Snapshot, error) {
		if err := e.w.Stacks.CheckExists(ctx); err != nil {
			return nil, err
		}
		return e.w.Stack.Load(ctx)
	})
	if _, refused := errors.AsType[*engine.RefusedError](err); errors.Is(err, state.ErrNoStack) && !refused {
		return nil, nil
	}
	return stored, err
}

func (e *exam) checkState(context.Context) Finding {
	stored, err := e.state()
	if err == nil && stored != nil && stored.SettingsFile {
		_, err = e.w.Settings.CheckFile(true)
	}
	switch {
	case err != nil:
		return broken(err, fmt.Sprintf("check that %s can be reached; PURLIN_STATE or the state in purlin.yaml chooses it", e.w.Store.Location()))
	case stored == nil:
		return ok("stack %s is yet to be made, in %s", e.Stack, e.w.Store.Location())
	case len(stored.Intents) > 0:
		return note(fmt.Sprintf("stack %s has steps that are under way or were cut short", e.Stack),
			"`purlin state list` shows them, and `purlin up` settles them")
	}
	return ok("stack %s is sound, in %s", e.Stack, e.w.Store.Location())
}

func (e *exam) checkSecrets(ctx context.Context) Finding {
	settings, err := e.w.Settings.Read(func(string) bool { return false })
	if err != nil {
		return note("not checked, as the settings cannot be read", "")
	}
	stored, stateErr := e.state()
	some, err := bounded(ctx, func() (bool, error) { return e.openSecrets(stored) })
	switch {
	case stateErr != nil && (err == nil || ctx.Err() != nil):
		return note("not fully checked, as the state cannot be read", "")
	case err != nil:
		return broken(err, "set PURLIN_PASSPHRASE, PURLIN_KEY or PURLIN_KEY_FILE to the stack's key")
	case some || settings.Value().HasSecret():
		return ok("your key opens the stack's secrets")
	}
	return e.checkOwnKey()
}

// openSecrets decrypts all that a run would, and reports whether the state has any.
func (e *exam) openSecrets(stored *state.Snapshot) (some bool, err error) {
	if _, err := e.w.Settings.Read(func(string) bool { return true }); err != nil || stored == nil {
		return false, err
	}
	vault := e.w.Stack.Keyring.Vault(stored.Envelope)
	_, err = stored.Convert(func(values value.Object) (value.Object, error) {
		some = some || values.Value().HasSecret()
		return vault.Open(values)
	})
	return some, err
}

// checkOwnKey looks at the key that the stack's first secret would get.
func (e *exam) checkOwnKey() Finding {
	keyring := e.w.Stack.Keyring
	if keyring.Passphrase != "" {
		return ok("the stack has none yet, and a passphrase is set")
	}
	if _, err := os.Stat(keyring.KeyFile); keyring.Identities == "" && errors.Is(err, fs.ErrNotExist) {
		return ok("the stack has none yet, and a key is made for the first")
	}
	if _, err := keyring.PublicKey(); err != nil {
		f := broken(err, "set PURLIN_KEY_FILE to a key that can be read")
		return note("the stack has none yet, but "+f.Message, f.Next)
	}
	return ok("the stack has none yet, and you have a key")
}
