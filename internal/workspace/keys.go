package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// Keys finds, makes and changes the key under which a stack's secrets are sealed.
type Keys struct {
	stack  *engine.Stack
	files  settingsFiles
	notice func(string)
}

// configBox returns the key of the settings file, or a new one. State and settings
// share a key where they can, so that a passphrase is stretched only once.
func (k *Keys) configBox() (*secrets.Box, error) {
	if k.files.projectDir == "" {
		return k.stack.Keyring.NewBox(nil)
	}
	file, err := k.files.own()
	if err != nil {
		return nil, err
	}
	if file.Envelope == "" {
		return k.stack.Keyring.NewBox(file.Recipients)
	}
	box, err := k.stack.Keyring.Open(file.Envelope)
	if isNoKey(err) && !file.Values.Value().HasSecret() { // the old key guards nothing here
		return k.newTeamBox(file)
	}
	return box, err
}

func isNoKey(err error) bool {
	_, noKey := errors.AsType[*secrets.NoKeyError](err)
	return noKey
}

// settingBox returns the key under which to store a secret setting. If the stack's key is
// not at hand, and nothing else needs it any more, the stack starts over with a new one.
func (k *Keys) settingBox(ctx context.Context, file *config.File, key string) (*secrets.Box, error) {
	var box *secrets.Box
	var err error
	switch {
	case file.Envelope != "":
		box, err = k.stack.Keyring.Open(file.Envelope)
	case len(file.Recipients) > 0:
		box, err = k.stack.Keyring.NewBox(file.Recipients)
	default:
		box, err = k.Vault(ctx).Box()
	}
	if !isNoKey(err) {
		return box, err
	}
	others := file.Values.Clone()
	delete(others, key)
	if err := k.checkKeys(ctx, file.Envelope, others); err != nil {
		return nil, err
	}
	box, err = k.Vault(ctx).Box()
	if isNoKey(err) { // state may have a newer key than the file
		box, err = k.newTeamBox(file)
	}
	if err == nil {
		k.notice("the stack's old key is not at hand and nothing needs it any more, so this secret is encrypted under another; " +
			"run `purlin stack rekey` to move the state to it too")
	}
	return box, err
}

// Vault returns a vault under the stack's key, for a new file that holds secrets.
func (k *Keys) Vault(ctx context.Context) *secrets.Vault {
	return secrets.NewVault(func() (*secrets.Box, error) {
		switch stored, err := k.stack.Load(ctx); {
		case err == nil && stored.Envelope != "":
			return k.stack.Keyring.Open(stored.Envelope)
		case err != nil && !errors.Is(err, state.ErrNoStack):
			return nil, err
		}
		return k.configBox()
	})
}

// Rekey seals the stack's secrets under a new data key. Recipients, if given, take
// the place of the present ones; a new passphrase does away with them. State and
// settings each hold their own envelope, so both still open if this is cut short.
func (k *Keys) Rekey(ctx context.Context, recipients []string) error {
	keyring := k.stack.Keyring
	if len(recipients) > 0 && keyring.NewPassphrase != "" {
		return &diag.Error{
			Cause: errors.New("a stack is encrypted to recipients or with a passphrase, never both; nothing was changed"),
			Next:  "unset PURLIN_NEW_PASSPHRASE, or leave out --recipient",
		}
	}
	return k.files.edit(func(file *config.File) error {
		old := keyring.Vault(file.Envelope)
		if err := k.checkKeys(ctx, file.Envelope, file.Values); err != nil {
			return err
		}
		if len(recipients) > 0 || keyring.NewPassphrase != "" {
			file.Recipients = spelled(recipients)
		}
		box, err := k.newTeamBox(file)
		if err == nil && hasKMSKey(file) {
			err = keyring.CheckOpens(box)
		}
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
		if err := k.stack.Edit(ctx, "stack rekey", true, func(e *engine.Editor) error { return e.Rekey(box) }); err != nil {
			return err
		}
		file.Envelope = box.Envelope()
		return file.Save()
	})
}

// checkKeys fails unless every secret opens, before a new key is made or a run recorded.
// The stack's outputs do not count, since the next apply makes them again.
func (k *Keys) checkKeys(ctx context.Context, envelope string, settings value.Object) error {
	if _, err := k.stack.Keyring.Vault(envelope).Open(settings); err != nil {
		sealed := slices.DeleteFunc(settings.Keys(), func(key string) bool { return !settings[key].HasSecret() })
		return withWayOut(err, "remove the secret settings ("+strings.Join(sealed, ", ")+") with `purlin config rm`")
	}
	stored, err := k.stack.Load(ctx)
	if errors.Is(err, state.ErrNoStack) {
		return nil
	}
	if err != nil {
		return err
	}
	stored = stored.Clone()
	stored.Outputs = nil
	_, err = stored.Convert(k.stack.Keyring.Vault(stored.Envelope).Open)
	return withWayOut(err, "give up the resources that hold secrets, which `purlin preview` names, with `purlin state rm`")
}

// withWayOut adds, to an error for want of a key, what to do if the key is gone for good.
func withWayOut(err error, step string) error {
	noKey, ok := errors.AsType[*secrets.NoKeyError](err)
	if !ok {
		return err
	}
	return &secrets.NoKeyError{Cause: noKey.Cause, Next: noKey.Next + "; if it is lost, " + step + ", and try again"}
}

func hasKMSKey(file *config.File) bool {
	return slices.ContainsFunc(spelled(file.Recipients), secrets.IsKMS)
}

// newTeamBox makes a key for the file's recipients, if it has any, and adds this user to
// them, who would otherwise be locked out. With a Cloud KMS key among them, nobody needs a key of their own.
func (k *Keys) newTeamBox(file *config.File) (*secrets.Box, error) {
	if len(file.Recipients) > 0 && !hasKMSKey(file) {
		own, err := k.stack.Keyring.PublicKey()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(file.Recipients, own) {
			file.Recipients = append(file.Recipients, own)
		}
	}
	return k.stack.Keyring.NewBox(file.Recipients)
}
