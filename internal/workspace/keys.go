package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/config"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// configBox returns the key of the settings file, or a new one. State and settings
// share a key where they can, so that a passphrase is stretched only once.
func (w *Workspace) configBox() (*secrets.Box, error) {
	if w.options.Embedded != nil {
		return w.Stack.Keyring.NewBox(nil)
	}
	file, err := w.ownConfig()
	if err != nil {
		return nil, err
	}
	if file.Envelope != "" {
		return w.Stack.Keyring.Open(file.Envelope)
	}
	return w.Stack.Keyring.NewBox(file.Recipients)
}

// Vault returns a vault under the stack's key, for a new file that holds secrets.
func (w *Workspace) Vault(ctx context.Context) *secrets.Vault {
	return secrets.NewVault(func() (*secrets.Box, error) {
		switch stored, err := w.Stack.Load(ctx); {
		case err == nil && stored.Envelope != "":
			return w.Stack.Keyring.Open(stored.Envelope)
		case err != nil && !errors.Is(err, state.ErrNoStack):
			return nil, err
		}
		return w.configBox()
	})
}

// Rekey seals the stack's secrets under a new data key. Recipients, if given, take
// the place of the present ones; a new passphrase does away with them. State and
// settings each hold their own envelope, so both still open if this is cut short.
func (w *Workspace) Rekey(ctx context.Context, recipients []string) error {
	keyring := w.Stack.Keyring
	if len(recipients) > 0 && keyring.NewPassphrase != "" {
		return errors.New("a stack is encrypted to recipients or with a passphrase, never both; nothing was changed\nnext: unset PURLIN_NEW_PASSPHRASE, or leave out --recipient")
	}
	return w.editConfig(func(file *config.File) error {
		old := keyring.Vault(file.Envelope)
		if err := w.checkKeys(ctx, old, file); err != nil {
			return err
		}
		if len(recipients) > 0 || keyring.NewPassphrase != "" {
			file.Recipients = recipients
		}
		box, err := w.newTeamBox(file)
		if err != nil {
			return err
		}
		err = file.Reseal(func(sealed value.Value) (value.Value, error) {
			opened, err := old.Open(value.Object{"": sealed})
			return box.Seal(opened[""]), err
		})
		if err != nil {
			return err
		}
		if err := w.Stack.Edit(ctx, "stack rekey", true, func(e *engine.Editor) error { return e.Rekey(box) }); err != nil {
			return err
		}
		file.Envelope = box.Envelope()
		return file.Save()
	})
}

// checkKeys fails unless every secret opens, before a new key is made or a run recorded.
func (w *Workspace) checkKeys(ctx context.Context, settings *secrets.Vault, file *config.File) error {
	if _, err := settings.Open(file.Values); err != nil {
		return err
	}
	stored, err := w.Stack.Load(ctx)
	if errors.Is(err, state.ErrNoStack) {
		return nil
	}
	if err == nil {
		_, err = stored.Convert(w.Stack.Keyring.Vault(stored.Envelope).Open)
	}
	return err
}

// newTeamBox makes a key for the file's recipients, if it has any, and adds this user to
// them, who would otherwise be locked out.
func (w *Workspace) newTeamBox(file *config.File) (*secrets.Box, error) {
	if len(file.Recipients) > 0 {
		own, err := w.Stack.Keyring.PublicKey()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(file.Recipients, own) {
			file.Recipients = append(file.Recipients, own)
		}
	}
	return w.Stack.Keyring.NewBox(file.Recipients)
}
