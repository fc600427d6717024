package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/secrets"
)

// Recipients returns the list in the stack's settings. A stack under a passphrase or one user's own key has none.
func (k *Keys) Recipients() ([]string, error) {
	file, err := k.files.own()
	if err != nil {
		return nil, err
	}
	return spelled(file.Recipients), nil
}

func spelled(typed []string) (recipients []string) {
	for _, recipient := range typed {
		if recipient = secrets.SpellRecipient(recipient); !slices.Contains(recipients, recipient) {
			recipients = append(recipients, recipient)
		}
	}
	return recipients
}

// ChangeRecipients is Rekey to the present recipients, with some added and some removed.
func (k *Keys) ChangeRecipients(ctx context.Context, add, remove []string) error {
	recipients, err := k.Recipients()
	if err != nil {
		return err
	}
	if len(recipients) == 0 {
		if k.stack.Keyring.Passphrase != "" {
			return &diag.Error{
				Cause: errors.New("the stack is encrypted with a passphrase, which cannot be one of several recipients; nothing was changed"),
				Next:  "give all who are to open it in its place, with `purlin stack rekey --recipient`",
			}
		}
		own, err := k.stack.Keyring.PublicKey()
		if err != nil {
			return err
		}
		recipients = []string{own}
	}
	recipients, remove = spelled(append(recipients, add...)), spelled(remove)
	for _, gone := range remove {
		i := slices.Index(recipients, gone)
		if i < 0 {
			return &diag.Error{Cause: errors.New("one to remove is not a recipient; nothing was changed"),
				Next: "`purlin stack recipients` lists them"}
		}
		recipients = slices.Delete(recipients, i, i+1)
	}
	if !slices.ContainsFunc(recipients, secrets.IsKMS) {
		own, err := k.stack.Keyring.PublicKey()
		if err != nil {
			return err
		}
		if slices.Contains(remove, own) {
			return &diag.Error{Cause: fmt.Errorf("removing %s would lock you out; nothing was changed", own),
				Next: "have another recipient remove you"}
		}
		recipients = spelled(append(recipients, own))
	}
	return k.Rekey(ctx, recipients)
}

// Create makes the stack, with its secrets encrypted to these recipients if there are any.
// One that exists keeps its key, so the recipients must be those that it has.
func (w *Workspace) Create(ctx context.Context, recipients []string) (Creation, error) {
	if len(recipients) == 0 {
		return w.Stacks.Create(ctx)
	}
	file, err := w.Keys.files.own()
	if err != nil {
		return 0, err
	}
	present := spelled(file.Recipients)
	if !slices.ContainsFunc(spelled(recipients), func(wanted string) bool { return !slices.Contains(present, wanted) }) {
		return w.Stacks.Create(ctx)
	}
	if stored, err := w.Stack.Load(ctx); file.Envelope != "" || err == nil && stored.Envelope != "" {
		return 0, &diag.Error{Cause: errors.New("the stack has a key already; nothing was changed"),
			Next: "change its recipients with `purlin stack rekey`"}
	}
	if _, err := w.Stack.Keyring.NewBox(recipients); err != nil { // so that a mistyped key leaves no stack behind
		return 0, err
	}
	creation, err := w.Stacks.Create(ctx)
	if err != nil {
		return 0, err
	}
	return creation, w.Keys.Rekey(ctx, recipients)
}
